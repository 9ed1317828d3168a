#pragma once

#include "scanner/cli/options.hpp"
#include "scanner/cli/progress.hpp"
#include "scanner/diagnosis/rules.hpp"
#include "scanner/scan/scan.hpp"

namespace hat {

/// The stages that every command which makes a report goes through: evidence, conclusions, delivery.
class ToolRun {
 public:
  /// Refuses bad options and files, with InputError, before any time is spent.
  ToolRun(const CommonOptions& options, Mode mode);

  /// Scans the machine, and checks the selected devices. Ctrl-C is ours to handle from here on.
  Scan& scan(std::uint32_t seed);
  /// Adds the verdicts, the findings and the outcome.
  void conclude();
  /// Prints and writes the report, and gives the exit code of its outcome.
  ExitCode deliver();

  Report& report() { return scan_.report; }
  ProgressLine& progress() { return *progress_; }

 private:
  const CommonOptions& options_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  RuleSet rules_;
  Scan scan_;
  std::optional<ProgressLine> progress_;
};

}  // namespace hat
