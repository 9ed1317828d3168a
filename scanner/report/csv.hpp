#pragma once

#include <string>
#include <vector>

namespace hat {

/// One record of RFC 4180, on one line. A cell that a spreadsheet would take for a formula gets a leading
/// apostrophe.
std::string csv_row(const std::vector<std::string>& cells);

}  // namespace hat
