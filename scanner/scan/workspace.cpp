#include "scanner/scan/workspace.hpp"

#include "scanner/base/errors.hpp"
#include "scanner/base/text.hpp"

namespace hat {
namespace {

fs::path nearest_existing(const fs::path& path) {
  fs::path folder = fs::absolute(path);
  std::error_code ignored;
  while (folder.has_relative_path() && !fs::exists(fs::symlink_status(folder, ignored))) {
    folder = folder.parent_path();
  }
  return folder;
}

}  // namespace

fs::path pocl_cache_folder() {
  if (const auto folder = environment_variable("POCL_CACHE_DIR")) return *folder;
  if (const auto cache = environment_variable("XDG_CACHE_HOME")) return *cache + "/pocl/kcache";
  if (const auto home = environment_variable("HOME")) return *home + "/.cache/pocl/kcache";
  return "/tmp/pocl/kcache";
}

Workspace::Workspace(Seconds step_timeout) : application_{.step_timeout = step_timeout} {
  const std::string preferred = environment_variable("TMPDIR").value_or("/tmp");
  if (!add_folder(preferred) && !add_folder("/tmp") && !add_folder("/dev/shm")) {
    throw InputError(
        fmt::format("cannot make a folder in {}. Set TMPDIR to one that you can write to.", preferred));
  }
  for (const char* variable :
       {"CUDA_CACHE_PATH", "MESA_SHADER_CACHE_DIR", "NEO_CACHE_DIR", "cl_cache_dir", "AMD_COMGR_CACHE_DIR"}) {
    const fs::path cache = scratch() / variable;
    fs::create_directory(cache);
    application_.environment[variable] = cache.string();
  }
  // A compiler that dies leaves its temporary files behind.
  if (scratch().parent_path() == fs::absolute(preferred + "/").parent_path()) {
    application_.environment["TMPDIR"] = scratch().string();
  }
  // PoCL cannot work without a cache that it can write to and execute from. Ours goes where the user's is or
  // would be, to share its faults; if it cannot, PoCL meets the user's cache as any application would.
  if (add_folder(nearest_existing(pocl_cache_folder()))) {
    application_.environment["POCL_CACHE_DIR"] = folders_.back().path().string();
  }
}

bool Workspace::add_folder(const fs::path& parent) {
  if (folders_.emplace_back(parent).path().empty()) {
    folders_.pop_back();
    return false;
  }
  application_.scratch_folders.push_back(folders_.back().path().string());
  return true;
}

WorkerSpec Workspace::with_drivers(const std::vector<std::string>& libraries) {
  const fs::path vendors = scratch() / fmt::format("vendors-{}", vendor_folders_++);
  fs::create_directory(vendors);
  for (std::size_t i = 0; i < libraries.size(); ++i) {
    write_file(vendors / fmt::format("{}.icd", i), libraries[i] + "\n");
  }
  WorkerSpec spec = application_;
  // The loader of CUDA 13 finds nothing without the trailing slash.
  spec.environment["OCL_ICD_VENDORS"] = vendors.string() + "/";
  spec.environment["OCL_ICD_FILENAMES"] = std::nullopt;
  return spec;
}

}  // namespace hat
