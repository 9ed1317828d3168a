#include "scanner/base/text.hpp"
#include "scanner/report/host_fields.hpp"
#include "scanner/report/text_sections.hpp"

namespace hat {

void write_host(TextPage& page, const Host& host) {
  page.heading("Hardware topology");
  for (const auto& [label, value] : host_fields(host)) page.field(1, label, value);

  page.heading("Supported types");
  std::map<unsigned, std::vector<std::string_view>> by_width;
  for (const TypeWidth& type : host.types) by_width[type.bits].emplace_back(type.name);
  for (const auto& [bits, names] : by_width) {
    page.field(1, fmt::format("{} bits", bits), fmt::to_string(fmt::join(names, ", ")));
  }
}

}  // namespace hat
