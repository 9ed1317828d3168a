// What terminal.hpp needs of the operating system.
#pragma once

#include <cstdio>
#include <string_view>

namespace hat {

/// Writes UTF-8 to stdout or stderr, and flushes. False, with errno set, if that failed.
bool write_stream(std::FILE* stream, std::string_view text);

/// Whether it is a terminal that obeys escape sequences.
bool takes_escapes(std::FILE* stream);

/// Of the terminal behind stderr; 0 if that is not known.
std::size_t console_columns();

}  // namespace hat
