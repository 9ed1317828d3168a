#include "scanner/base/text.hpp"
#include "scanner/model/property_value.hpp"
#include "scanner/report/host_fields.hpp"
#include "scanner/report/text_sections.hpp"

namespace hat {
namespace {

/// A label, and beside it items that fill as many lines as they need.
void write_items(TextPage& page, int depth, std::string_view label, const std::vector<std::string>& items,
                 Tone tone = Tone::plain) {
  constexpr std::size_t value_column = 46;
  constexpr std::size_t value_width = 72;
  std::string line;
  const auto flush = [&] {
    page.start(depth).add(std::exchange(label, ""), Tone::plain,
                          value_column - 2 * static_cast<std::size_t>(depth));
    page.add(std::exchange(line, ""), tone).end();
  };
  for (const std::string& item : items) {
    if (!line.empty()) line += ',';
    if (!line.empty() && line.size() + item.size() >= value_width) flush();
    line += (line.empty() ? "" : " ") + item;
  }
  if (line.empty()) line = "none";
  flush();
}

void write_all_properties(TextPage& page, int depth, std::span<const Property> table, const Json& properties,
                          const QueryErrors& errors) {
  page.line(depth, "All properties", Tone::heading);
  for (const Property& property : table) {
    if (const auto error = errors.find(property.name); error != errors.end()) {
      write_items(page, depth + 1, property.label, {"unknown: " + error->second}, Tone::warning);
    }
    const auto value = properties.find(property.name);
    if (value == properties.end()) continue;
    auto items = property_words(property, *value);
    const std::string_view name = property.name;
    if (name.ends_with("_EXTENSIONS") || name.ends_with("_BUILT_IN_KERNELS")) {
      const std::string list = text_property(properties, property.name);
      const auto words = split(list, " ;");
      items = std::vector<std::string>(words.begin(), words.end());
    }
    write_items(page, depth + 1, property.label, items);
  }
}

/// The strings of an array, without the part that all such constants share.
std::vector<std::string> short_names(const Json& names, std::string_view prefix) {
  std::vector<std::string> words;
  for (const Json& name : names) {
    if (name.is_string()) words.push_back(replace_all(name.get_ref<const std::string&>(), prefix, ""));
  }
  return words;
}

void write_image_formats(TextPage& page, const Json& entries) {
  for (const Json& entry : entries) {
    if (!entry.is_object()) continue;
    page.line(2, "Image formats", Tone::heading);
    write_items(page, 3, "Image types", short_names(entry.value("types", Json()), "CL_MEM_OBJECT_"));
    write_items(page, 3, "Access", short_names(entry.value("access", Json()), "CL_MEM_"));
    const Json formats = entry.value("formats", Json());
    for (auto first = formats.begin(); formats.is_object() && first != formats.end();) {
      // Neighbouring channel orders with the same data types share a row.
      std::string orders = first.key();
      auto next = std::next(first);
      for (; next != formats.end() && *next == *first && orders.size() < 24; ++next)
        orders += ", " + next.key();
      write_items(page, 3, orders, short_names(*first, "CL_"));
      first = next;
    }
    if (const auto error = text_property(entry, "error"); formats.empty()) {
      write_items(page, 3, "Formats", {error.empty() ? "none" : "unknown: " + error});
    }
  }
}

}  // namespace

void write_platform_properties(TextPage& page, const Platform& platform, bool all) {
  for (const auto& [label, value] : main_platform_fields(platform)) page.field(1, label, value);
  if (all) write_all_properties(page, 1, platform_properties(), platform.properties, platform.query_errors);
}

void write_device_properties(TextPage& page, const Device& device, bool all) {
  for (const auto& [label, value] : main_device_fields(device)) page.field(2, label, value);
  if (!all) return;
  write_all_properties(page, 2, device_properties(), device.properties, device.query_errors);
  write_image_formats(page, device.image_formats);
}

}  // namespace hat
