#include "scanner/build_log/classify.hpp"

#include "scanner/build_log/log_reader.hpp"

namespace hat {

std::optional<Finding> classify_log(std::string_view log, bool from_hat) {
  LogReader reader({.from_hat = from_hat});
  reader.add_text(log);
  const auto findings = reader.finish().findings;
  if (findings.empty()) return std::nullopt;
  return findings.front();
}

}  // namespace hat
