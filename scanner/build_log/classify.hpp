#pragma once

#include "scanner/model/finding.hpp"

namespace hat {

/// The cause that a compiler's log, or what a driver printed, shows by itself; nothing if it shows none that
/// we know. The evidence is the telling line. A pure function.
std::optional<Finding> classify_log(std::string_view log);

}  // namespace hat
