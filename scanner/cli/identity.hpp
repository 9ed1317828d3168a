// Who runs this process, and where.
#pragma once

#include "scanner/report/masking.hpp"

namespace hat {

/// --identify: from here on, names and the home folder are not masked.
void reveal_identity();

/// What is to be masked.
const Identity& hidden_identity();

/// Text for the terminal that is no part of a report: an error, a line of progress.
std::string mask_message(std::string_view text);

}  // namespace hat
