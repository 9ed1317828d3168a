#pragma once

#include "scanner/model/report.hpp"

namespace hat {

/// host.out-of-memory: for the device whose tests it stopped or, if it kept drivers from loading, for none.
std::optional<Finding> memory_finding(const Report& report);

}  // namespace hat
