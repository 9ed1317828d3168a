#pragma once

#include <fnmatch.h>

#include "scanner/base/text.hpp"

namespace hat {

/// Whether all of `text` matches a shell pattern, in any letter case.
inline bool glob_matches(std::string_view pattern, std::string_view text) {
  return fnmatch(to_lower(pattern).c_str(), to_lower(text).c_str(), 0) == 0;
}

}  // namespace hat
