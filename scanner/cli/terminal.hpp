// Standard output and standard error.
#pragma once

#include <string_view>

namespace hat {

/// Throws InputError if it cannot be written.
void print_output(std::string_view text);
void print_error(std::string_view text);

/// Standard output is a terminal, and NO_COLOR is not set.
bool output_takes_colour();

/// Whether a person watches both streams.
bool on_terminal();
/// The terminal's columns.
std::size_t terminal_width();

}  // namespace hat
