#include "scanner/opencl/enumeration.hpp"

#include <CL/cl_icd.h>
#include <dlfcn.h>

#include "scanner/base/files.hpp"
#include "scanner/base/text.hpp"
#include "scanner/opencl/channel.hpp"
#include "scanner/opencl/errors.hpp"

namespace hat {
namespace {

/// Asks for the count and then for the handles. `none` is the error that only says that there are none.
template <class Handle, class Query>
std::vector<Handle> query_handles(const char* call, cl_int none, const Query& query) {
  constexpr cl_uint most = 1024;  // A count beyond this is garbage.
  cl_uint count = 0;
  const cl_int code = query(0, nullptr, &count);
  if (code == none) return {};
  check(code, call);
  std::vector<Handle> handles(std::min(count, most));
  if (!handles.empty()) check(query(static_cast<cl_uint>(handles.size()), handles.data(), nullptr), call);
  std::erase(handles, nullptr);
  return handles;
}

std::vector<cl_platform_id> platform_handles() {
  announce("clGetPlatformIDs (loading the driver)");
  return query_handles<cl_platform_id>("clGetPlatformIDs", CL_PLATFORM_NOT_FOUND_KHR, clGetPlatformIDs);
}

std::vector<cl_device_id> device_handles(cl_platform_id platform, cl_device_type type) {
  announce("clGetDeviceIDs");
  return query_handles<cl_device_id>("clGetDeviceIDs", CL_DEVICE_NOT_FOUND,
                                     [&](cl_uint size, cl_device_id* handles, cl_uint* count) {
                                       return clGetDeviceIDs(platform, type, size, handles, count);
                                     });
}

template <class Handle>
Handle handle_at(const std::vector<Handle>& handles, int index, std::string_view what) {
  if (static_cast<std::size_t>(index) >= handles.size()) {
    throw std::runtime_error(fmt::format("the {} was listed before, and is now gone", what));
  }
  return handles[index];
}

std::string platform_text(cl_platform_id platform, cl_platform_info name) {
  announce("clGetPlatformInfo");
  std::array<char, 16384> text{};
  clGetPlatformInfo(platform, name, text.size() - 1, text.data(), nullptr);
  return text.data();
}

std::string platform_module([[maybe_unused]] cl_platform_id platform) {
#ifdef __APPLE__
  return module_of(reinterpret_cast<const void*>(&clGetPlatformIDs));
#else
  // A driver may stand in the loader's place, as on many Arm boards.
  if (!contains(platform_text(platform, CL_PLATFORM_EXTENSIONS), "cl_khr_icd")) {
    return module_of(find_entry_point("clGetPlatformIDs"));
  }
  // cl_khr_icd: every object starts with a pointer to its driver's table of entry points.
  const auto* table = *reinterpret_cast<const cl_icd_dispatch* const*>(platform);
  return module_of(reinterpret_cast<const void*>(table->clGetPlatformInfo));
#endif
}

}  // namespace

View list_platforms() {
  View view;
  view.platforms.emplace();
  try {
    for (auto* const platform : platform_handles()) {
      auto& seen = view.platforms->emplace_back();
      seen.name = platform_text(platform, CL_PLATFORM_NAME);
      seen.version = platform_text(platform, CL_PLATFORM_VERSION);
      seen.module = platform_module(platform);
      try {
        seen.device_count = static_cast<int>(device_handles(platform, CL_DEVICE_TYPE_ALL).size());
      } catch (const cl::Error& error) {
        seen.device_error = error_name(error.err());
      }
    }
  } catch (const cl::Error& error) {
    view.error = error_name(error.err());
  }
  return view;
}

cl_platform_id platform_at(int index) {
  return handle_at(platform_handles(), index, "platform");
}

cl_device_id device_at(const DeviceAddress& address) {
  return handle_at(device_handles(platform_at(address.platform), CL_DEVICE_TYPE_ALL), address.device,
                   "device");
}

bool is_default_device(const DeviceAddress& address) {
  try {
    const auto defaults = device_handles(platform_at(address.platform), CL_DEVICE_TYPE_DEFAULT);
    return !defaults.empty() && defaults.front() == device_at(address);
  } catch (const cl::Error&) {
    return false;
  }
}

std::string module_of(const void* address) {
  Dl_info info{};
  if (dladdr(address, &info) == 0 || info.dli_fname == nullptr) return "";
  std::error_code error;
  const fs::path real = fs::canonical(info.dli_fname, error);
  return error ? info.dli_fname : real.string();
}

void* find_entry_point(const char* name) {
  return dlsym(RTLD_DEFAULT, name);
}

}  // namespace hat
