#include "scanner/base/text.hpp"
#include "scanner/base/win32.hpp"

namespace hat {

std::wstring widen(std::string_view text) {
  const int size = static_cast<int>(text.size());
  std::wstring wide(size, L'\0');
  wide.resize(MultiByteToWideChar(CP_UTF8, 0, text.data(), size, wide.data(), size));
  return wide;
}

std::string narrow(std::wstring_view text) {
  const int size = static_cast<int>(text.size());
  std::string bytes(3 * text.size(), '\0');
  bytes.resize(WideCharToMultiByte(CP_UTF8, 0, text.data(), size, bytes.data(), 3 * size, nullptr, nullptr));
  return bytes;
}

std::string describe_system_error(DWORD code) {
  const std::string words = filled_text([&](wchar_t* buffer, DWORD) {
    FormatMessageW(FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS, nullptr, code, 0, buffer, 1024,
                   nullptr);
  });
  return fmt::format("{} (error {})", replace_all(trim(words), "%1", "It"), code);
}

std::string file_version(const std::string& path) {
  const std::wstring name = widen(path);
  std::vector<std::byte> block(GetFileVersionInfoSizeW(name.c_str(), nullptr));
  VS_FIXEDFILEINFO* info = nullptr;
  UINT size = 0;
  if (block.empty() ||
      GetFileVersionInfoW(name.c_str(), 0, static_cast<DWORD>(block.size()), block.data()) == FALSE ||
      VerQueryValueW(block.data(), L"\\", reinterpret_cast<void**>(&info), &size) == FALSE ||
      size < sizeof *info) {
    return "";
  }
  return fmt::format("{}.{}.{}.{}", HIWORD(info->dwFileVersionMS), LOWORD(info->dwFileVersionMS),
                     HIWORD(info->dwFileVersionLS), LOWORD(info->dwFileVersionLS));
}

}  // namespace hat
