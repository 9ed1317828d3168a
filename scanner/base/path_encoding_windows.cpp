// Before GCC 12.3, a std::filesystem::path gives its name as UTF-8 but takes it as Latin-1 (GCC bug 95048).
// packaging/windows.cmake has the linker put this in the place of codecvt<wchar_t, char>::do_in.
#include <algorithm>
#include <locale>

#include "scanner/base/win32.hpp"

namespace hat {

std::codecvt_base::result decode_path(
    const void* facet, std::mbstate_t& state, const char* from, const char* from_end, const char*& from_next,
    wchar_t* to, wchar_t* to_end,
    wchar_t*& to_next) asm("__wrap__ZNKSt7codecvtIwciE5do_inERiPKcS3_RS3_PwS5_RS5_");

std::codecvt_base::result decode_path(const void* /*facet*/, std::mbstate_t& /*state*/, const char* from,
                                      const char* from_end, const char*& from_next, wchar_t* to,
                                      wchar_t* to_end, wchar_t*& to_next) {
  const std::wstring wide = widen({from, from_end});
  if (std::ssize(wide) > to_end - to) return std::codecvt_base::error;
  from_next = from_end;
  to_next = std::copy(wide.begin(), wide.end(), to);
  return std::codecvt_base::ok;
}

}  // namespace hat
