#pragma once

#include "scanner/base/text.hpp"

namespace hat {

/// Whether all of `text` matches a shell pattern, in any letter case: *, ?, [a-c], [!a-c], and \ to take the
/// next character as it is. Windows has no fnmatch, and a filter must mean the same everywhere.
bool glob_matches(std::string_view pattern, std::string_view text);

}  // namespace hat
