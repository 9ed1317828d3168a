#include "scanner/diagnosis/outcome.hpp"

#include "scanner/base/files.hpp"
#include "scanner/base/text.hpp"

namespace hat {
namespace {

struct Tally {
  std::size_t devices = 0;
  std::size_t selected = 0;
  std::size_t unreachable = 0;
  std::size_t unfinished = 0;
  std::size_t failed_tests = 0;
  std::vector<std::string> usable;  ///< The selectors of those that are ready and reachable.
};

Tally tally_of(const Report& report) {
  Tally tally;
  for_each_device(report, [&](const Platform& platform, const Device& device) {
    ++tally.devices;
    if (!device.tests) return;
    ++tally.selected;
    tally.unreachable += device.reachable ? 0 : 1;
    tally.unfinished += device.verdict ? 0 : 1;
    tally.failed_tests += std::count_if(device.tests->begin(), device.tests->end(),
                                        [](const TestResult& test) { return test.failed(); });
    if (device.verdict == Verdict::ready && device.reachable)
      tally.usable.push_back(selector(platform, device));
  });
  return tally;
}

/// hattest, as the user would have to type it.
std::string hattest_command(const Tool& tool) {
  return shell_word((fs::path(tool.invoked_as).parent_path() / "hattest").string());
}

constexpr const char* unreachable_summary =
    "This machine is not usable: applications cannot reach its devices through the OpenCL loader. "
    "The findings say why.";

Outcome list_outcome(const Report& report, const Tally& tally) {
  if (tally.unreachable == tally.selected) return {ExitCode::failure, unreachable_summary};
  if (tally.failed_tests == tally.selected) {
    return {ExitCode::failure, "No device answers its queries. The findings say why."};
  }
  return {ExitCode::success,
          fmt::format("{} listed, none checked. To check: {}", count_of(tally.selected, "device"),
                      shell_word(report.tool.invoked_as))};
}

Outcome scan_outcome(const Report& report, const Tally& tally) {
  if (!tally.usable.empty()) {
    return {ExitCode::success, fmt::format("This machine is usable: {} of {} ready. Next: {} {}",
                                           tally.usable.size(), count_of(tally.selected, "checked device"),
                                           hattest_command(report.tool), tally.usable.front())};
  }
  if (tally.unreachable > 0) return {ExitCode::failure, unreachable_summary};
  if (tally.unfinished > 0)
    return {ExitCode::failure, "Not known to be usable: the checks could not finish."};
  if (tally.selected < tally.devices) {
    return {ExitCode::failure, "No selected device is usable. The findings say why."};
  }
  return {ExitCode::failure,
          fmt::format("This machine is not usable: no device is ready. Apply the fixes above, then run: {}",
                      hattest_command(report.tool))};
}

Outcome test_outcome(const Tally& tally) {
  if (tally.unreachable > 0) return {ExitCode::failure, unreachable_summary};
  if (tally.failed_tests > 0) {
    return {ExitCode::failure, fmt::format("FAILED: {} failed. The findings say why, and what to do.",
                                           count_of(tally.failed_tests, "test"))};
  }
  if (tally.unfinished > 0) return {ExitCode::failure, "No verdict: some tests could not run."};
  return {ExitCode::success,
          fmt::format("PASSED: no test failed on {}.", count_of(tally.selected, "tested device"))};
}

}  // namespace

Outcome outcome_of(const Report& report) {
  if (report.tool.interrupted) return {ExitCode::interrupted, "Interrupted: this report is incomplete."};
  const Tally tally = tally_of(report);
  if (tally.devices == 0) {
    return {ExitCode::no_device,
            "This machine is not usable: it has no OpenCL device. The findings say why."};
  }
  if (tally.selected == 0) return {ExitCode::no_device, "The selected platform has no device."};
  if (report.tool.mode == Mode::list) return list_outcome(report, tally);
  return report.tool.mode == Mode::scan ? scan_outcome(report, tally) : test_outcome(tally);
}

}  // namespace hat
