#include "scanner/diagnosis/diagnose.hpp"

#include "scanner/diagnosis/gpu_findings.hpp"
#include "scanner/diagnosis/incident_findings.hpp"
#include "scanner/diagnosis/test_findings.hpp"

namespace hat {

std::vector<Finding> diagnose(const Report& report, const RuleSet& rules) {
  std::vector<Finding> findings;
  for (const auto& group : {incident_findings(report), gpu_findings(report), test_findings(report),
                            rule_findings(report, rules)}) {
    findings.insert(findings.end(), group.begin(), group.end());
  }
  std::stable_sort(findings.begin(), findings.end(),
                   [](const Finding& a, const Finding& b) { return a.severity < b.severity; });
  return findings;
}

}  // namespace hat
