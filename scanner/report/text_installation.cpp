#include "scanner/report/text_sections.hpp"

namespace hat {

void write_installation(TextPage& page, const Installation& installation) {
  page.heading("OpenCL installation");
  for (const auto& registration : installation.registrations) {
    page.field(1, "Registration", registration.source + ": " + registration.library);
  }
}

}  // namespace hat
