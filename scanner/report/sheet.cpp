#include "scanner/report/sheet.hpp"

#include <span>
#include <utility>

#include "scanner/base/text.hpp"

namespace hat {
namespace {

void write_table(TextPage& page, const Table& table) {
  constexpr std::size_t widest_column = 60;
  const std::size_t across = std::min(table.stacked_from, table.columns.size());
  const auto rows =
      std::span(table.rows)
          .first(page.style.verbose ? table.rows.size() : std::min(table.rows_shown, table.rows.size()));
  std::vector<std::size_t> widths;
  std::size_t label_width = 0;
  for (std::size_t i = 0; i < table.columns.size(); ++i) {
    std::size_t width = table.columns[i].size();
    if (i >= across) label_width = std::max(label_width, width + 2);
    for (const auto& row : rows) width = std::max(width, std::min(row.cells.at(i).size(), widest_column));
    widths.push_back(width + 2);
  }
  page.heading(table.title);
  if (across > 1) {
    page.start(1);
    for (std::size_t i = 0; i < across; ++i) page.add(table.columns[i], Tone::faint, widths[i]);
    page.end();
  }
  for (const auto& row : rows) {
    page.start(1);
    for (std::size_t i = 0; i < across; ++i)
      page.add(row.cells[i], i == 0 ? row.tone : Tone::plain, widths[i]);
    page.end();
    for (std::size_t i = across; i < row.cells.size(); ++i) {
      std::string_view label = table.columns[i];
      for (const auto line : split(row.cells[i], "\n")) {
        page.start(3).add(std::exchange(label, ""), Tone::faint, label_width).add(line).end();
      }
    }
  }
  if (rows.size() < table.rows.size())
    page.line(1, fmt::format("... and {} more, which -v shows", table.rows.size() - rows.size()),
              Tone::faint);
  page.block(1, table.note, Tone::faint);
}

}  // namespace

std::string render(const Sheet& sheet, Format format, TextStyle style) {
  if (format == Format::html) return render_html(sheet);
  if (format == Format::md) return render_markdown(sheet);
  TextPage page(style);
  for (const auto& table : sheet.tables) {
    if (!table.rows.empty()) write_table(page, table);
  }
  page.gap();
  page.block(0, sheet.conclusion, sheet.tone);
  return page.text();
}

}  // namespace hat
