// What the *_windows.cpp files share. No other file includes it.
#pragma once

#include <windows.h>

#include <memory>
#include <string>
#include <string_view>

namespace hat {

/// Between UTF-8 and UTF-16. What is invalid becomes U+FFFD.
std::wstring widen(std::string_view text);
std::string narrow(std::wstring_view text);

/// "Access is denied. (error 5)"
std::string describe_system_error(DWORD code = GetLastError());

/// "31.0.101.2125"; empty if the file has none.
std::string file_version(const std::string& path);

struct HandleCloser {
  void operator()(HANDLE handle) const { CloseHandle(handle); }
};
using OwnedHandle = std::unique_ptr<void, HandleCloser>;

/// Empty for either of the values by which Windows says that a call failed.
inline OwnedHandle own_handle(HANDLE handle) {
  return OwnedHandle(handle == INVALID_HANDLE_VALUE ? nullptr : handle);
}

/// The text that fill(buffer, capacity) writes, for the calls that give paths.
template <class Fill>
std::string filled_text(const Fill& fill) {
  constexpr DWORD longest_path = 32768;
  std::wstring buffer(longest_path + 1, L'\0');
  fill(buffer.data(), longest_path);
  return narrow(buffer.c_str());
}

/// A function of a library that is already loaded; null if it has none of that name.
template <class Function = void>
Function* loaded_function(const wchar_t* library, const char* name) {
  const HMODULE module = GetModuleHandleW(library);
  void* address = module == nullptr ? nullptr : reinterpret_cast<void*>(GetProcAddress(module, name));
  return reinterpret_cast<Function*>(address);
}

}  // namespace hat
