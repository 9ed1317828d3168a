#include "scanner/process/windows_conventions.hpp"

#include <map>

#include "scanner/base/text.hpp"

namespace hat {

std::string windows_command_line(const std::vector<std::string>& words) {
  std::string line;
  for (const auto& word : words) {
    line += line.empty() ? "\"" : " \"";
    // Backslashes count as escapes only before a quote.
    std::size_t backslashes = 0;
    for (const char c : word) {
      if (c == '"') line.append(backslashes + 1, '\\');
      backslashes = c == '\\' ? backslashes + 1 : 0;
      line += c;
    }
    line.append(backslashes, '\\') += '"';
  }
  return line;
}

std::string describe_windows_exit(std::uint32_t code) {
  static const std::map<std::uint32_t, std::string_view> statuses{
      {0x80000003, "STATUS_BREAKPOINT"},
      {0xC0000005, "STATUS_ACCESS_VIOLATION"},
      {0xC0000006, "STATUS_IN_PAGE_ERROR"},
      {0xC0000008, "STATUS_INVALID_HANDLE"},
      {0xC0000017, "STATUS_NO_MEMORY"},
      {0xC000001D, "STATUS_ILLEGAL_INSTRUCTION"},
      {0xC000007B, "STATUS_INVALID_IMAGE_FORMAT"},
      {0xC0000094, "STATUS_INTEGER_DIVIDE_BY_ZERO"},
      {0xC0000096, "STATUS_PRIVILEGED_INSTRUCTION"},
      {0xC00000FD, "STATUS_STACK_OVERFLOW"},
      {0xC000012D, "STATUS_COMMITMENT_LIMIT"},
      {0xC0000135, "STATUS_DLL_NOT_FOUND"},
      {0xC0000139, "STATUS_ENTRYPOINT_NOT_FOUND"},
      {0xC000013A, "STATUS_CONTROL_C_EXIT"},
      {0xC0000142, "STATUS_DLL_INIT_FAILED"},
      {0xC0000374, "STATUS_HEAP_CORRUPTION"},
      {0xC0000409, "STATUS_STACK_BUFFER_OVERRUN, which abort() also gives"},
      {0xC06D007E, "a delay-loaded DLL that is missing"},
      {0xC06D007F, "a delay-loaded function that is missing"},
      {0xE06D7363, "an uncaught C++ exception"}};
  if (const auto known = statuses.find(code); known != statuses.end()) {
    return fmt::format("killed by {} (0x{:08X})", known->second, code);
  }
  // exit(-1) sets the same high bits as an exception.
  if (code >= 0x80000000 && code < 0xFFFF0000) return fmt::format("killed by exception 0x{:08X}", code);
  return fmt::format("exited with code {}", static_cast<std::int32_t>(code));
}

}  // namespace hat
