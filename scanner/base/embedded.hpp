// Files that the build compiles into the programs.
#pragma once

#include <span>
#include <string_view>

namespace hat {

struct EmbeddedFile {
  std::string_view path;
  std::string_view content;
};

/// Everything under kernels/, by its path below that folder.
std::span<const EmbeddedFile> kernel_files();
/// Everything under scanner/data/, by its path below scanner/.
std::span<const EmbeddedFile> data_files();

/// One of those files, as in kernel_source("kernel_check.cl") and data_file("rules.toml").
/// A name that the build does not have throws std::logic_error.
std::string_view kernel_source(std::string_view path);
std::string_view data_file(std::string_view name);

}  // namespace hat
