#include <CLI/CLI.hpp>
#include <random>

#include "scanner/cli/tool_run.hpp"

int main(int argc, char** argv) {
  using namespace hat;
  CLI::App app("Scans this machine's hardware and OpenCL devices, and checks that each runs a kernel.",
               "hatinfo");
  CommonOptions options;
  add_common_options(app, options);
  bool list = false;
  bool all_properties = false;
  auto* list_flag = app.add_flag("-l,--list", list, "Only list the platforms and devices");
  app.add_flag("-a,--all-properties", all_properties, "Show every property and image format")
      ->excludes(list_flag);

  Action action = [&] {
    ToolRun run(options, list ? Mode::list : Mode::scan);
    run.scan(std::random_device()()).report.tool.all_properties = all_properties;
    run.conclude();
    return run.deliver();
  };
  return run_tool(app, argc, argv, options, action);
}
