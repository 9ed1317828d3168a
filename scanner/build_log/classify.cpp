#include "scanner/build_log/classify.hpp"

#include "scanner/build_log/log_reader.hpp"

namespace hat {

std::optional<Finding> classify_log(std::string_view log, bool from_hat) {
  const auto causes = summarise_log(log, from_hat).causes;
  if (causes.empty()) return std::nullopt;
  return causes.front().finding;
}

}  // namespace hat
