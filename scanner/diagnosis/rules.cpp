#include "scanner/diagnosis/rules.hpp"

namespace hat {

RuleSet load_rules(const std::vector<std::string>& /*files*/) {
  return {};
}

std::vector<Finding> rule_findings(const Report& /*report*/, const RuleSet& /*rules*/) {
  return {};
}

}  // namespace hat
