#include "scanner/base/embedded.hpp"

#include <algorithm>
#include <stdexcept>
#include <string>

namespace hat {
namespace {

std::string_view find_embedded(std::span<const EmbeddedFile> files, std::string_view path) {
  const auto found =
      std::find_if(files.begin(), files.end(), [&](const EmbeddedFile& file) { return file.path == path; });
  if (found == files.end()) throw std::logic_error("no embedded file " + std::string(path));
  return found->content;
}

}  // namespace

std::string_view kernel_source(std::string_view path) {
  return find_embedded(kernel_files(), path);
}

std::string_view data_file(std::string_view name) {
  return find_embedded(data_files(), "data/" + std::string(name));
}

}  // namespace hat
