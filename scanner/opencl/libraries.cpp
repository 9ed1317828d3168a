#include "scanner/opencl/libraries.hpp"

#include <dlfcn.h>
#include <link.h>

#include <cstring>

#include "scanner/base/files.hpp"
#include "scanner/base/text.hpp"
#include "scanner/model/platform.hpp"
#include "scanner/opencl/channel.hpp"
#include "scanner/opencl/enumeration.hpp"
#include "scanner/opencl/errors.hpp"

namespace hat {
namespace {

using FindFunction = void*(CL_API_CALL*)(const char*);

void read_notes(std::string_view notes, std::size_t alignment, LoadedFile& file) {
  constexpr std::uint32_t package_note = 0xcafe1a7e;  // systemd's "Package Metadata for Core Files".
  const auto aligned = [&](std::size_t size) { return (size + alignment - 1) / alignment * alignment; };
  ElfW(Nhdr) header{};
  while (notes.size() >= sizeof header) {
    std::memcpy(&header, notes.data(), sizeof header);
    const std::size_t start = aligned(sizeof header + header.n_namesz);
    if (start + header.n_descsz > notes.size()) return;
    const auto owner = notes.substr(sizeof header, header.n_namesz);
    const auto content = notes.substr(start, header.n_descsz);
    if (owner.starts_with("GNU") && header.n_type == NT_GNU_BUILD_ID) {
      file.build_id.emplace();
      for (const unsigned char byte : content) *file.build_id += fmt::format("{:02x}", byte);
    } else if (owner.starts_with("FDO") && header.n_type == package_note) {
      // The note names the source package, so it serves only where the real one is dear to find.
      const Json note = Json::parse(content.substr(0, content.find('\0')), nullptr, false);
      if (text_property(note, "type") == "rpm") {
        file.package = text_property(note, "name");
        file.version = text_property(note, "version");
      }
    }
    notes.remove_prefix(std::min(aligned(start + header.n_descsz), notes.size()));
  }
}

int add_library(dl_phdr_info* info, std::size_t /*size*/, void* list) {
  std::error_code error;
  LoadedFile file{.path = fs::canonical(info->dlpi_name, error).string()};
  if (!error) file.size = fs::file_size(file.path, error);
  if (error) return 0;  // The program itself, the vDSO, or a file that is gone.
  for (const auto& segment : std::span(info->dlpi_phdr, info->dlpi_phnum)) {
    if (segment.p_type != PT_NOTE) continue;
    read_notes({reinterpret_cast<const char*>(info->dlpi_addr + segment.p_vaddr), segment.p_memsz},
               segment.p_align == 8 ? 8 : 4, file);
  }
  static_cast<std::vector<LoadedFile>*>(list)->push_back(std::move(file));
  return 0;
}

std::string own_version_of_loader() {
  constexpr cl_uint version_query = 2;  // CL_ICDL_VERSION of cl_loader_info.
  const auto find = reinterpret_cast<FindFunction>(find_entry_point("clGetExtensionFunctionAddress"));
  if (find == nullptr) return "";
  announce("clGetICDLoaderInfoOCLICD");
  using Query = cl_int(CL_API_CALL*)(cl_uint, std::size_t, void*, std::size_t*);
  const auto query = reinterpret_cast<Query>(find("clGetICDLoaderInfoOCLICD"));
  std::array<char, 256> text{};
  if (query != nullptr) query(version_query, text.size() - 1, text.data(), nullptr);
  return text.data();
}

}  // namespace

Loader describe_loader(bool started) {
  Loader loader{.path = module_of(find_entry_point("clGetPlatformIDs"))};
  for (const auto& [version, entry_point] : {std::pair{"1.0", "clGetPlatformIDs"},
                                             {"1.1", "clCreateSubBuffer"},
                                             {"1.2", "clCompileProgram"},
                                             {"2.0", "clCreateCommandQueueWithProperties"},
                                             {"2.1", "clCreateProgramWithIL"},
                                             {"2.2", "clSetProgramSpecializationConstant"},
                                             {"3.0", "clCreateBufferWithProperties"}}) {
    if (find_entry_point(entry_point) != nullptr) loader.opencl_version = version;
  }
  if (started) loader.version = own_version_of_loader();
  return loader;
}

std::vector<LoadedFile> loaded_libraries() {
  std::vector<LoadedFile> files;
  dl_iterate_phdr(add_library, &files);
  return files;
}

std::vector<LoadedFile> loaded_since(const std::vector<LoadedFile>& earlier) {
  auto files = loaded_libraries();
  std::erase_if(files, [&](const LoadedFile& file) {
    return file.path.ends_with("/kernel_check.so") ||
           std::ranges::find(earlier, file.path, &LoadedFile::path) != earlier.end();
  });
  return files;
}

Probe load_library(const std::string& library) {
  announce("dlopen");
  if (dlopen(library.c_str(), RTLD_NOW | RTLD_LOCAL) != nullptr) return {};
  return {.error = dlerror()};
}

Probe probe_driver(const std::string& library) {
  Probe probe = load_library(library);
  if (probe.error) return probe;
  void* handle = dlopen(library.c_str(), RTLD_NOW | RTLD_NOLOAD);
  const auto find = reinterpret_cast<FindFunction>(dlsym(handle, "clGetExtensionFunctionAddress"));
  if (find == nullptr) return probe;
  const std::string holder = module_of(reinterpret_cast<void*>(find));
  if (fs::path(holder).filename().string().starts_with("libOpenCL.so")) {
    // Asking a loader anything would start every driver. A library that merely links one is no driver.
    probe.is_loader = contains(library, "libOpenCL.so") || fs::weakly_canonical(library) == holder;
    return probe;
  }
  announce("clIcdGetPlatformIDsKHR");
  void* entry = find("clIcdGetPlatformIDsKHR");
  if (entry == nullptr) entry = dlsym(handle, "clIcdGetPlatformIDsKHR");
  if (entry == nullptr) return probe;
  probe.has_entry_points = true;
  cl_uint count = 0;
  const cl_int code = reinterpret_cast<decltype(&clGetPlatformIDs)>(entry)(0, nullptr, &count);
  probe.answer = error_name(code);
  probe.platforms = code == CL_SUCCESS ? static_cast<int>(count) : 0;
  return probe;
}

}  // namespace hat
