#include <span>

#include "scanner/base/text.hpp"
#include "scanner/report/text_sections.hpp"

namespace hat {
namespace {

void write_hat_features(TextPage& page, int depth, std::string_view label,
                        const std::vector<std::string>& names, Tone tone) {
  constexpr std::size_t names_a_line = 5;
  for (std::size_t first = 0; first < names.size(); first += names_a_line) {
    const auto some = std::span(names).subspan(first, std::min(names_a_line, names.size() - first));
    page.field(depth, first == 0 ? label : "", fmt::to_string(fmt::join(some, " ")), tone);
  }
}

}  // namespace

void write_hat_support(TextPage& page, int depth, const HatSupport& support) {
  if (support.usable) {
    page.field(depth, "HAT",
               fmt::format("usable, {} F16; select it with {}", support.f16 ? "with" : "without",
                           support.setting.value_or("")));
  } else {
    page.field(depth, "HAT", fmt::format("not usable: {}", fmt::join(support.unmet, "; ")), Tone::warning);
  }
  write_hat_features(page, depth + 1, "working", support.working, Tone::plain);
  write_hat_features(page, depth + 1, "not working", support.failing, Tone::bad);
  write_hat_features(page, depth + 1, "not on this device", support.unavailable, Tone::faint);
}

}  // namespace hat
