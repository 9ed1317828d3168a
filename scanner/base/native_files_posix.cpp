#include "scanner/base/native_files.hpp"

namespace hat {

std::FILE* open_file(const fs::path& path, const char* mode) {
  return std::fopen(path.c_str(), mode);
}

std::FILE* binary_input() {
  return stdin;
}

std::string real_path(const fs::path& path) {
  std::error_code ignored;
  return fs::canonical(path, ignored).string();
}

}  // namespace hat
