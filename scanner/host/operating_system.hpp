#pragma once

#include "scanner/host/system_root.hpp"
#include "scanner/model/host.hpp"

namespace hat {

/// Fills in the names of the machine, its system, kernel and architecture, and what it runs inside.
void read_operating_system(const SystemRoot& root, Host& host);

}  // namespace hat
