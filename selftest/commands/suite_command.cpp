#include <CLI/CLI.hpp>

#include "scanner/base/errors.hpp"
#include "scanner/base/text.hpp"
#include "scanner/cli/terminal.hpp"
#include "scanner/cli/tool_run.hpp"
#include "selftest/commands/commands.hpp"
#include "selftest/runner/catalog.hpp"
#include "selftest/runner/reproducers.hpp"
#include "selftest/runner/runner.hpp"

namespace hat {
namespace {

ExitCode list_suite(const TestOptions& options) {
  const auto catalog = load_catalog(Seconds(options.common.timeout_seconds));
  if (!catalog)
    throw InputError("the tests cannot be listed without an OpenCL loader; hatinfo says what to install");
  const auto tests = choose_tests(*catalog, options.level, options.filters);
  std::size_t width = 0;
  for (const auto& test : tests) width = std::max(width, test.id.size());
  std::string text;
  for (const auto& test : tests) {
    text += fmt::format("{:{}}  {:8}  {}\n", test.id, width, name_of(test.level), test.description);
  }
  print_output(options.common.json ? dump_json(tests, 2) + "\n" : text);
  return ExitCode::success;
}

ExitCode run_suite(const TestOptions& options) {
  ToolRun run(options.common, Mode::test);
  if (options.reproducers) prepare_reproducer_folder(*options.reproducers);
  RunPlan plan{.level = options.level, .seed = options.seed};
  // Without a catalog there is no loader either, and the scan says so.
  if (const auto catalog = load_catalog(Seconds(options.common.timeout_seconds))) {
    for (const auto& test : choose_tests(*catalog, options.level, options.filters)) {
      if (!is_scan_check(test.id)) plan.jobs.push_back({test, "test"});
    }
  }
  run_plan(run.scan(options.seed), plan, run.progress());
  if (!options.filters.empty()) run.report().tool.filters = options.filters;
  run.conclude();
  if (!options.filters.empty()) drop_passed_checks(run.report(), options.filters);
  const ExitCode code = run.deliver();
  if (options.reproducers) write_reproducers(run.report(), *options.reproducers);
  return code;
}

}  // namespace

void add_suite_command(CLI::App& app, TestOptions& options, Action& action) {
  const auto levels = names_of(Level{});
  app.add_option_function<std::string>(
         "--level", [&options](const std::string& name) { options.level = Json(name).get<Level>(); },
         "How much to test (default: standard)")
      ->transform(CLI::IsMember(std::vector<std::string>(levels.begin(), levels.end()), CLI::ignore_case))
      ->type_name("LEVEL");
  app.add_option("--filter", options.filters, "Only the tests whose id matches, as in 'bench.*'")
      ->type_name("GLOB")
      ->allow_extra_args(false);
  app.add_option("--seed", options.seed, "Repeat the inputs of an earlier run")->type_name("N");
  app.add_option("--reproducers", options.reproducers, "Write a program-test file here for each wrong result")
      ->type_name("DIR");
  const auto* list = app.add_flag("-l,--list", "List the tests, and run none");
  action = [&options, list] { return list->count() > 0 ? list_suite(options) : run_suite(options); };
}

}  // namespace hat
