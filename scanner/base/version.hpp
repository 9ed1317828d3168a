#pragma once

#include <string_view>

namespace hat {

/// The first "major.minor" in a version string, as 120 for "OpenCL 1.2 pocl" or "OpenCL C 1.2"; 0 if none.
constexpr int opencl_version(std::string_view text) {
  const auto is_digit = [](char c) { return c >= '0' && c <= '9'; };
  for (std::size_t i = 0; i + 2 < text.size(); ++i) {
    if (is_digit(text[i]) && text[i + 1] == '.' && is_digit(text[i + 2])) {
      return (text[i] - '0') * 100 + (text[i + 2] - '0') * 10;
    }
  }
  return 0;
}

}  // namespace hat
