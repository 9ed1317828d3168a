// Where a report goes.
#pragma once

#include "scanner/cli/options.hpp"

namespace hat {

/// Throws InputError for an -o that could not be written, so that no run is wasted on it.
void check_outputs(const CommonOptions& options);

/// Prints the report and writes its files. Throws InputError if any of that fails, after trying all of it.
void deliver(const Report& report, const CommonOptions& options);

}  // namespace hat
