#pragma once

#include <stdexcept>

namespace hat {

/// Bad usage, bad input, or a report that cannot be written. The tools print what() and exit 2, so it says
/// what is wrong and, where it can, what would be right.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace hat
