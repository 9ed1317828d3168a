#include "scanner/cli/tool_run.hpp"

#include <fmt/chrono.h>

#include "build_info.hpp"
#include "scanner/cli/output.hpp"
#include "scanner/diagnosis/diagnose.hpp"
#include "scanner/diagnosis/hat_support.hpp"
#include "scanner/diagnosis/outcome.hpp"
#include "scanner/diagnosis/verdict.hpp"
#include "scanner/process/interrupt.hpp"

namespace hat {

ToolRun::ToolRun(const CommonOptions& options, Mode mode)
    : options_(options), rules_(load_rules(options.rule_files)) {
  check_outputs(options);
  report().tool = {.name = options.tool,
                   .version = tool_version,
                   .invoked_as = options.invoked_as,
                   .mode = mode,
                   .started = fmt::format("{:%Y-%m-%dT%H:%M:%SZ}", fmt::gmtime(std::time(nullptr))),
                   .identified = options.identify};
  progress_.emplace(!options.quiet);
}

Scan& ToolRun::scan(std::uint32_t seed) {
  catch_interrupts();
  progress().show("loading the drivers and checking the devices");
  Tool tool = std::move(report().tool);
  scan_ =
      scan_machine({options_.selection, tool.mode == Mode::list, seed, Seconds(options_.timeout_seconds)});
  tool.seed = seed;
  report().tool = std::move(tool);
  return scan_;
}

void ToolRun::conclude() {
  report().tool.interrupted = interrupted();
  for_each_device(report(), [](const Platform& platform, Device& device) {
    device.verdict = verdict_of(device);
    device.hat = hat_support_of(platform, device);
  });
  report().findings = diagnose(report(), rules_);
  report().outcome = outcome_of(report());
}

ExitCode ToolRun::deliver() {
  progress_.reset();
  scan_.workspace.reset();
  report().tool.seconds = std::chrono::steady_clock::now() - start_;
  hat::deliver(report(), options_);
  return report().outcome.exit_code;
}

}  // namespace hat
