#include <CLI/CLI.hpp>
#include <set>

#include "scanner/base/errors.hpp"
#include "scanner/base/text.hpp"
#include "scanner/cli/tool_run.hpp"
#include "selftest/commands/commands.hpp"
#include "selftest/program_test/blame.hpp"
#include "selftest/program_test/load.hpp"
#include "selftest/runner/catalog.hpp"
#include "selftest/runner/runner.hpp"

namespace hat {
namespace {

struct RunRequest {
  std::vector<std::string> paths;
  bool strict = false;
};

struct LoadedFiles {
  std::vector<Job> jobs;
  std::vector<program_test::Rejection> rejections;
};

Job job_of_file(const fs::path& path, const std::string& text, const program_test::File& file, bool strict) {
  std::set<std::string_view> kernels;
  for (const auto& test : file.tests) kernels.insert(test.kernel);
  return {.info = {.id = path.string(),
                   .description = file.name,
                   .compiles = file.program.kind == program_test::Program::Kind::source,
                   .cost = static_cast<double>(1 + kernels.size())},
          .command = "run file",
          .arguments = {{"path", path.string()}, {"text", text}, {"strict", strict}},
          .file = path.string()};
}

LoadedFiles load_files(const RunRequest& request, const std::vector<std::string>& filters) {
  const auto identity = [](const fs::path& path) { return fs::absolute(path).lexically_normal(); };
  LoadedFiles loaded;
  std::set<fs::path> sources_of_others;
  std::set<std::string> bare_sources;
  for (const auto& path : program_test::find_test_files(request.paths)) {
    if (!filters.empty() && !matches_any(path.string(), filters) &&
        !matches_any(path.filename().string(), filters)) {
      continue;
    }
    try {
      const std::string text = program_test::read_user_file(path);
      const auto file = program_test::load(path, text);
      if (!file.program.file.empty())
        sources_of_others.insert(identity(path.parent_path() / file.program.file));
      if (file.tests.empty() && file.name.empty()) bare_sources.insert(path.string());
      loaded.jobs.push_back(job_of_file(path, text, file, request.strict));
    } catch (const program_test::Malformed& error) {
      loaded.rejections.push_back({path.string(), error.line, error.what()});
    }
  }
  if (loaded.jobs.empty() && loaded.rejections.empty()) {
    throw InputError(fmt::format("no file matches {}", fmt::join(filters, " or ")));
  }
  // Another file's source may need that file's options to build.
  std::erase_if(loaded.jobs, [&](const Job& job) {
    return bare_sources.contains(job.info.id) && sources_of_others.contains(identity(job.info.id));
  });
  return loaded;
}

ExitCode run_files(const TestOptions& options, const RunRequest& request) {
  ToolRun run(options.common, Mode::run);
  LoadedFiles loaded = load_files(request, options.filters);
  const RunPlan plan{.jobs = std::move(loaded.jobs), .seed = options.seed};
  run_plan(run.scan(options.seed), plan, run.progress());
  Report& report = run.report();
  report.tool.level.reset();
  if (!options.filters.empty()) report.tool.filters = options.filters;
  auto findings = program_test::assign_blame(report);
  run.conclude();
  drop_passed_checks(report);
  program_test::complete_report(report, std::move(findings), loaded.rejections);
  return run.deliver();
}

}  // namespace

void add_run_command(CLI::App& app, const TestOptions& options, Action& action) {
  const auto request = std::make_shared<RunRequest>();
  CLI::App* command =
      app.add_subcommand("run", "Run kernels with known answers, in piglit's program-test format");
  command->add_option("paths", request->paths, "Files (.cl, .program_test), and folders to search for them")
      ->type_name("PATH")
      ->required();
  command->add_flag("--strict", request->strict, "Fail on every zero of the wrong sign");
  command->callback([&app, &options, &action, request] {
    for (const char* name : {"--level", "--list", "--reproducers"}) {
      if (app.count(name) > 0)
        throw InputError(fmt::format("{} is for the built-in tests, not for run", name));
    }
    action = [&options, request] { return run_files(options, *request); };
  });
}

}  // namespace hat
