#include "scanner/report/text_sections.hpp"

namespace hat {

void write_hat_support(TextPage& page, int depth, const HatSupport& support) {
  page.field(depth, "HAT", support.setting.value_or("no"));
}

}  // namespace hat
