// The commands that read saved reports, and need no OpenCL.
#pragma once

#include "scanner/cli/options.hpp"

namespace hat {

/// Adds show, diff and summary. The one that is given sets the action.
void add_reading_commands(CLI::App& app, const CommonOptions& options, Action& action);

}  // namespace hat
