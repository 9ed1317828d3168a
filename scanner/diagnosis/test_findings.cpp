#include "scanner/diagnosis/test_findings.hpp"

#include "scanner/base/text.hpp"

namespace hat {
namespace {

std::string cause_of(const TestResult& test) {
  return test.cause.value_or(test.build_log ? "compiler.broken" : "driver.error");
}

}  // namespace

std::vector<Finding> test_findings(const Report& report) {
  std::vector<Finding> findings;
  for_each_device(report, [&](const Platform& platform, const Device& device) {
    std::map<std::string, std::vector<const TestResult*>> by_cause;
    for (const auto& test : device.tests ? std::span(*device.tests) : std::span<const TestResult>()) {
      for (Finding finding : test.findings.value_or(std::vector<Finding>{})) {
        finding.platform = platform.index;
        finding.device = device.index;
        findings.push_back(std::move(finding));
      }
      if (test.failed() && !test.findings) by_cause[cause_of(test)].push_back(&test);
    }
    for (const auto& [code, tests] : by_cause) {
      findings.push_back({code, Severity::error, platform.index, device.index,
                          fmt::format("{} fails {} with the driver {}.", device.name,
                                      count_of(tests.size(), "test"), platform.library),
                          tests.front()->id + ": " + tests.front()->message,
                          "Reinstall or update that driver."});
    }
  });
  return findings;
}

}  // namespace hat
