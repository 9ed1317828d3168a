#include "scanner/base/text.hpp"
#include "scanner/report/text_sections.hpp"

namespace hat {

void write_host(TextPage& page, const Host& host) {
  page.heading("Hardware topology");
  page.field(1, "RAM", format_bytes(host.memory_bytes));
}

}  // namespace hat
