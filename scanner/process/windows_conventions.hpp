// How Windows passes arguments to a program, and says how one ended. Plain text work, for any system.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace hat {

/// The line that Microsoft's C runtime splits into these words again.
std::string windows_command_line(const std::vector<std::string>& words);

/// "killed by STATUS_ACCESS_VIOLATION (0xC0000005)", "exited with code 1".
std::string describe_windows_exit(std::uint32_t code);

}  // namespace hat
