#pragma once

#include "scanner/base/files.hpp"
#include "scanner/model/report.hpp"

namespace hat {

struct RuleSet {};

/// The embedded rules and those of the files. Throws InputError, with the line, for a malformed file.
RuleSet load_rules(const std::vector<std::string>& files);

std::vector<Finding> rule_findings(const Report& report, const RuleSet& rules);

}  // namespace hat
