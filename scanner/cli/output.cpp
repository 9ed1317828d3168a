#include "scanner/cli/output.hpp"

#include "scanner/base/errors.hpp"
#include "scanner/base/files.hpp"
#include "scanner/cli/terminal.hpp"
#include "scanner/report/text_report.hpp"

namespace hat {

void check_outputs(const CommonOptions& options) {
  for (const fs::path output : options.outputs) {
    if (output.extension() != ".json") throw InputError(output.string() + " does not end in .json");
  }
}

void deliver(const Report& report, const CommonOptions& options) {
  const auto json = [&] { return dump_json(report_to_json(report), 2) + "\n"; };
  for (const auto& output : options.outputs) write_file(output, json());
  if (options.json) {
    print_output(json());
  } else if (!options.quiet) {
    print_output(render_text(report, {output_takes_colour(), options.verbose}));
  }
}

}  // namespace hat
