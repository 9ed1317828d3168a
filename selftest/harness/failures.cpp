#include "selftest/harness/failures.hpp"

#include "scanner/base/text.hpp"

namespace hat {

std::optional<std::string> Failures::attempt(std::string_view feature, const std::function<void()>& part) {
  try {
    part();
    return std::nullopt;
  } catch (const TestFailure& failure) {
    lines_.emplace_back(failure.what());
    if (std::ranges::count(features_, feature) == 0) features_.emplace_back(feature);
    return lines_.back();
  }
}

void Failures::conclude() {
  constexpr std::size_t shown_lines = 8;
  if (lines_.empty()) return;
  session_.result.feature = fmt::to_string(fmt::join(features_, ", "));
  session_.result.details["wrong"] = lines_;
  throw TestFailure(first_lines(fmt::to_string(fmt::join(lines_, "\n")), shown_lines));
}

}  // namespace hat
