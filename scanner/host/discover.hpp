#pragma once

#include "scanner/model/host.hpp"

namespace hat {

/// Loads no GPU driver and opens no display. Call it before any other thread starts: it sets a variable for
/// hwloc, and puts it back.
Host discover_host();

}  // namespace hat
