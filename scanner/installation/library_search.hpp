// Where the dynamic linker finds a library, by the rules of ld.so(8).
#pragma once

#include "scanner/installation/elf_file.hpp"

namespace hat {

/// The folders of LD_LIBRARY_PATH.
std::vector<std::string> library_path_folders();

/// Every distinct file of that name and of our architecture, in the linker's order.
std::vector<fs::path> library_copies(const std::string& name);

/// The first that does not depend on LD_LIBRARY_PATH; empty if there is none.
fs::path system_library(const std::string& name);

/// The file that dlopen(name) takes. Failing that, one that it passes over for its architecture or its
/// permissions; empty if there is none.
fs::path locate_library(const std::string& name);

struct Dependency {
  std::string name;
  fs::path path;       ///< Empty if it is not found.
  std::string defect;  ///< Empty if it is sound.
};

/// Everything that a library needs, directly or not, each once.
std::vector<Dependency> dependencies_of(const fs::path& library);

}  // namespace hat
