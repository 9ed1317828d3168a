// --reproducers DIR.
#pragma once

#include "scanner/base/files.hpp"
#include "scanner/model/report.hpp"

namespace hat {

/// Makes the folder. Throws InputError if files cannot be written there.
void prepare_reproducer_folder(const fs::path& folder);

/// One file for each reproducer, named after its device and itself: p0-d0-sin-float4.cl.
void write_reproducers(const Report& report, const fs::path& folder);

}  // namespace hat
