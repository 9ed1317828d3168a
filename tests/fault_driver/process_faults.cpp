// Faults that take the process with them, or fail a call. The argument names the point: an entry point of the
// list below, "load", "clIcdGetPlatformIDsKHR" or "exit".
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>

#include "tests/fault_driver/fault_driver.hpp"

namespace hat::fault {
namespace {

/// Calls before() ahead of the entry point. If that gives an error, the call fails with it.
template <auto Entry>
void precede(const std::function<cl_int()>& before) {
  intercept<Entry>([before](const auto& next, auto... arguments) {
    using Result = decltype(next(arguments...));
    const cl_int error = before();
    if (error == CL_SUCCESS) return next(arguments...);
    if constexpr (std::is_same_v<Result, cl_int>) {
      return error;
    } else {
      if (cl_int* code = std::get<sizeof...(arguments) - 1>(std::tie(arguments...))) {
        *code = error;
      }
      return Result{};
    }
  });
}

void precede_named(const std::string& entry, const std::function<cl_int()>& before) {
#define HAT_POINT(name) \
  if (entry == #name) return precede<&cl_icd_dispatch::name>(before);
  HAT_POINT(clGetPlatformInfo)
  HAT_POINT(clGetDeviceIDs)
  HAT_POINT(clGetDeviceInfo)
  HAT_POINT(clCreateContext)
  HAT_POINT(clCreateCommandQueue)
  HAT_POINT(clCreateBuffer)
  HAT_POINT(clCreateProgramWithBinary)
  HAT_POINT(clBuildProgram)
  HAT_POINT(clCreateKernel)
  HAT_POINT(clEnqueueNDRangeKernel)
  HAT_POINT(clEnqueueReadBuffer)
  HAT_POINT(clEnqueueMapBuffer)
  HAT_POINT(clFinish)
  HAT_POINT(clReleaseContext)
#undef HAT_POINT
  if (entry != "load" && entry != "clIcdGetPlatformIDsKHR" && entry != "exit") std::abort();
}

void misbehave_before(const std::string& point) {
  precede_named(point, [point] {
    misbehave_at(point);
    return CL_SUCCESS;
  });
}

}  // namespace

void misbehave_at(const std::string& point) {
  if (requested("print", point)) {
    for (std::FILE* stream : {stdout, stderr}) {
      std::fputs("{\"reply\": \"from the driver\"}\n\x1b[31mnoise\xff\n", stream);
      for (int i = 0; i < 4000; ++i) std::fputs("a driver that will not stop talking\n", stream);
      std::fflush(stream);
    }
  }
  if (requested("crash", point)) {
    std::signal(SIGSEGV, SIG_DFL);  // PoCL and LLVM have handlers that would swallow it.
    std::raise(SIGSEGV);
  }
  if (requested("abort", point)) {
    std::fputs("driver assertion failed\n", stderr);
    std::abort();
  }
  if (requested("exit", point)) _exit(0);
  while (requested("hang", point)) pause();
}

HAT_FAULT(crash) {
  misbehave_before(argument);
}
HAT_FAULT(abort) {
  misbehave_before(argument);
}
HAT_FAULT(exit) {
  misbehave_before(argument);
}
HAT_FAULT(hang) {
  misbehave_before(argument);
}
HAT_FAULT(print) {
  misbehave_before(argument);
}

/// error=clFinish:-5
HAT_FAULT(error) {
  const auto colon = argument.find(':');
  precede_named(argument.substr(0, colon), [code = std::stoi(argument.substr(colon + 1))] { return code; });
}

/// The driver stops the process as soon as it is asked for this device property, given as a number.
HAT_FAULT(crash_on_property) {
  intercept<&cl_icd_dispatch::clGetDeviceInfo>(
      [fatal = std::stoul(argument, nullptr, 0)](const auto& next, auto device, auto name, auto... rest) {
        if (name == fatal) std::abort();
        return next(device, name, rest...);
      });
}

/// The device's name, byte for byte.
HAT_FAULT(device_name) {
  intercept<&cl_icd_dispatch::clGetDeviceInfo>(
      [argument](const auto& next, auto device, auto name, auto... rest) {
        return name == CL_DEVICE_NAME ? answer(argument.c_str(), argument.size() + 1, rest...)
                                      : next(device, name, rest...);
      });
}

/// Kernels are accepted and never run.
HAT_FAULT(skip_kernels) {
  intercept<&cl_icd_dispatch::clEnqueueNDRangeKernel>(
      [](const auto&, auto queue, auto, auto, auto, auto, auto, auto waits, auto wait_list, auto event) {
        return real().clEnqueueMarkerWithWaitList(queue, waits, wait_list, event);
      });
}

}  // namespace hat::fault
