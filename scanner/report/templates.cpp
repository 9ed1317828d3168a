#include "scanner/report/templates.hpp"

#include <kainjow/mustache.hpp>

#include "scanner/base/embedded.hpp"
#include "scanner/base/text.hpp"
#include "scanner/report/sheet.hpp"

namespace hat {
namespace {

using TemplateData = kainjow::mustache::data;

TemplateData template_data(const Json& value) {
  if (value.is_null() || value == false || value == Json("")) return false;
  if (value.is_boolean()) return true;
  if (value.is_string()) return printable(value.get_ref<const std::string&>());
  if (value.is_number()) return dump_json(value);
  TemplateData result(value.is_array() ? TemplateData::type::list : TemplateData::type::object);
  for (const auto& [key, item] : value.items()) {
    if (value.is_array()) {
      result.push_back(template_data(item));
    } else {
      result[key] = template_data(item);
    }
  }
  return result;
}

}  // namespace

std::string fill_template(const std::string& name, const Json& view) {
  TemplateData context = template_data(view);
  for (const EmbeddedFile& file : data_files()) {
    if (!file.path.starts_with("data/templates/")) continue;
    context[std::string(file.path.substr(file.path.rfind('/') + 1))] =
        kainjow::mustache::partial([&file] { return std::string(file.content); });
  }
  kainjow::mustache::mustache page{std::string(data_file("templates/" + name))};
  std::string text = page.render(context);
  if (!page.is_valid()) throw std::logic_error(page.error_message());
  return text;
}

std::string_view tone_class(Tone tone) {
  constexpr std::array names{"plain", "heading", "good", "warning", "bad", "faint"};
  return names.at(static_cast<std::size_t>(tone));
}

std::string render_html(const Sheet& sheet) {
  Json tables = Json::array();
  for (const auto& table : sheet.tables) {
    Json rows = Json::array();
    for (const auto& row : table.rows) {
      Json cells = Json::array();
      for (std::size_t i = 0; i < row.cells.size(); ++i) {
        cells.push_back({{"column", table.columns.at(i)},
                         {"text", row.cells[i]},
                         {"tone", tone_class(i == 0 ? row.tone : Tone::plain)}});
      }
      rows.push_back({{"cells", std::move(cells)}});
    }
    if (rows.empty()) continue;
    tables.push_back({{"title", table.title},
                      {"columns", table.columns},
                      {"rows", std::move(rows)},
                      {"note", table.note}});
  }
  return fill_template("sheet.mustache", {{"title", sheet.title},
                                          {"kind", "sheet"},
                                          {"conclusion", sheet.conclusion},
                                          {"tone", tone_class(sheet.tone)},
                                          {"tables", std::move(tables)}});
}

}  // namespace hat
