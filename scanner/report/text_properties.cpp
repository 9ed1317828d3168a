#include "scanner/report/text_sections.hpp"

namespace hat {

void write_platform_properties(TextPage& page, const Platform& platform, bool /*all*/) {
  page.field(1, "Version", text_property(platform.properties, "CL_PLATFORM_VERSION"));
  page.field(1, "Library", platform.library);
}

void write_device_properties(TextPage& page, const Device& device, bool /*all*/) {
  page.field(2, "Type", device.type());
}

}  // namespace hat
