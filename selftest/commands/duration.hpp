#pragma once

#include "scanner/base/json.hpp"

namespace hat {

/// A length of time as people type it: "10m", "90 s", "1.5 Hours", "1h30m", "1:30:00", or "600" for seconds.
/// Throws InputError for anything else, for what could be read in two ways, and outside 1 ms to 30 days.
Seconds parse_duration(std::string_view text);

/// "0:07", "12:30", "1:05:00".
std::string format_clock(Seconds time);

}  // namespace hat
