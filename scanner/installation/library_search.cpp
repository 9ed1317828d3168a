#include "scanner/installation/library_search.hpp"

#include <deque>
#include <set>

#include "scanner/base/environment.hpp"
#include "scanner/base/text.hpp"
#include "scanner/installation/file_access.hpp"

namespace hat {
namespace {

using Folders = std::vector<std::string>;

/// Every format of the cache ends in a table of C strings, among them the full paths.
const std::vector<std::string_view>& cached_libraries() {
  static const std::string cache = read_bytes("/etc/ld.so.cache", std::size_t{16} << 20).value_or("");
  static const auto paths = [] {
    auto strings = split(cache, std::string_view("\0", 1));
    std::erase_if(strings, [](std::string_view text) { return !text.starts_with('/'); });
    return strings;
  }();
  return paths;
}

/// The linker's built-in folders differ by distribution, and the C library is in one of them.
const Folders& default_folders() {
  static const Folders folders = [] {
    Folders found;
    for (const auto path : cached_libraries()) {
      if (path.ends_with("/libc.so.6")) found.push_back(fs::path(path).parent_path().string());
    }
    found.insert(found.end(), {"/lib64", "/usr/lib64", "/lib", "/usr/lib"});
    return found;
  }();
  return folders;
}

/// The files called `name` in these folders, and then in the system's.
std::vector<fs::path> files_named(const std::string& name, const Folders& first) {
  if (contains(name, "/")) return {name};
  std::vector<fs::path> paths;
  for (const auto& folder : first) paths.push_back(fs::path(folder) / name);
  const std::string ending = "/" + name;
  for (const auto path : cached_libraries()) {
    if (path.ends_with(ending)) paths.emplace_back(path);
  }
  for (const auto& folder : default_folders()) paths.push_back(fs::path(folder) / name);
  std::erase_if(paths, [](const fs::path& path) { return real_path(path).empty(); });
  return paths;
}

bool is_passed_over(const fs::path& path) {
  const auto fault = read_elf(path).fault;
  return fault == LoadFault::wrong_architecture || fault == LoadFault::unreadable;
}

fs::path first_taken(const std::vector<fs::path>& paths) {
  const auto taken = std::find_if_not(paths.begin(), paths.end(), is_passed_over);
  if (taken != paths.end()) return *taken;
  return paths.empty() ? fs::path() : paths.front();
}

}  // namespace

std::vector<std::string> library_path_folders() {
  const std::string value = environment_variable("LD_LIBRARY_PATH").value_or("");
  const auto folders = split(value, ":;");
  return {folders.begin(), folders.end()};
}

std::vector<fs::path> library_copies(const std::string& name) {
  auto paths = files_named(name, library_path_folders());
  std::set<std::string> seen;
  std::erase_if(paths, [&](const fs::path& path) {
    return !seen.insert(real_path(path)).second || is_passed_over(path);
  });
  return paths;
}

fs::path system_library(const std::string& name) {
  return first_taken(files_named(name, {}));
}

fs::path locate_library(const std::string& name) {
  return name.empty() ? fs::path() : first_taken(files_named(name, library_path_folders()));
}

std::vector<Dependency> dependencies_of(const fs::path& library) {
  std::vector<Dependency> dependencies;
  std::set<std::string> seen;
  // Each library, with the RPATH that it inherits from those that led to it.
  std::deque<std::pair<ElfFile, Folders>> pending{{read_elf(library), {}}};
  for (; !pending.empty(); pending.pop_front()) {
    auto& [file, inherited] = pending.front();
    if (file.runpath.empty()) inherited.insert(inherited.begin(), file.rpath.begin(), file.rpath.end());
    Folders folders = file.runpath.empty() ? inherited : Folders{};
    for (const auto& more : {library_path_folders(), file.runpath}) {
      folders.insert(folders.end(), more.begin(), more.end());
    }
    for (const auto& name : file.needed) {
      if (!seen.insert(name).second) continue;
      const fs::path path = first_taken(files_named(name, folders));
      ElfFile needed = read_elf(path);
      dependencies.push_back({name, path.lexically_normal(), path.empty() ? "is not found" : needed.defect});
      pending.emplace_back(std::move(needed), inherited);
    }
  }
  return dependencies;
}

}  // namespace hat
