// Programs, arguments and samplers that are not what was asked for.
#include <algorithm>
#include <cstring>

#include "tests/fault_driver/fault_driver.hpp"

namespace hat::fault {

/// Every binary that is loaded is the first one again.
HAT_FAULT(stale_binary) {
  intercept<&cl_icd_dispatch::clCreateProgramWithBinary>(
      [first = std::vector<unsigned char>()](const auto& next, auto context, auto count, auto devices,
                                             auto sizes, auto binaries, auto... rest) mutable {
        if (first.empty()) first.assign(binaries[0], binaries[0] + sizes[0]);
        const std::size_t size = first.size();
        const unsigned char* bytes = first.data();
        return next(context, count, devices, &size, &bytes, rest...);
      });
}

/// The binaries that the driver hands out have lost their first bytes.
HAT_FAULT(corrupt_binary) {
  intercept<&cl_icd_dispatch::clGetProgramInfo>(
      [](const auto& next, auto program, auto name, auto capacity, void* value, auto size_out) {
        const cl_int code = next(program, name, capacity, value, size_out);
        if (name == CL_PROGRAM_BINARIES && value != nullptr)
          std::memset(*static_cast<void**>(value), 0xff, 16);
        return code;
      });
}

/// As a cache would that goes by the source alone, every build with options gets those of the first.
HAT_FAULT(stale_options) {
  intercept<&cl_icd_dispatch::clBuildProgram>(
      [first = std::string()](const auto& next, auto program, auto count, auto devices, const char* options,
                              auto... rest) mutable {
        if (options != nullptr && first.empty()) first = options;
        return next(program, count, devices, options != nullptr ? first.c_str() : nullptr, rest...);
      });
}

/// Additions in SPIR-V become subtractions.
HAT_FAULT(spirv_subtracts) {
  intercept<&cl_icd_dispatch::clCreateProgramWithIL>(
      [](const auto& next, auto context, const void* il, std::size_t size, auto error) {
        constexpr cl_uint add = 5 << 16 | 128;
        constexpr cl_uint subtract = 5 << 16 | 130;
        std::vector<cl_uint> words(size / sizeof(cl_uint));
        std::memcpy(words.data(), il, size);
        std::replace(words.begin(), words.end(), add, subtract);
        return next(context, words.data(), size, error);
      });
}

HAT_FAULT(swaps_short_arguments) {
  intercept<&cl_icd_dispatch::clSetKernelArg>(
      [](const auto& next, auto kernel, auto index, auto size, const void* value) {
        if (size != 2 || value == nullptr) return next(kernel, index, size, value);
        const auto* bytes = static_cast<const char*>(value);
        const std::string swapped{bytes[1], bytes[0]};
        return next(kernel, index, size, swapped.data());
      });
}

HAT_FAULT(samplers_never_filter) {
  intercept<&cl_icd_dispatch::clCreateSampler>(
      [](const auto& next, auto context, auto normalized, auto addressing, auto, auto error) {
        return next(context, normalized, addressing, CL_FILTER_NEAREST, error);
      });
}

/// Once a build has had this option, every later one gets it.
HAT_FAULT(keeps_option) {
  intercept<&cl_icd_dispatch::clBuildProgram>(
      [argument, kept = std::string()](const auto& next, auto program, auto count, auto devices,
                                       const char* options, auto... rest) mutable {
        const std::string given = options != nullptr ? options : "";
        if (given.find(argument) != std::string::npos) kept = argument;
        return next(program, count, devices, (kept + " " + given).c_str(), rest...);
      });
}

/// Builds every program with this option too.
HAT_FAULT(adds_option) {
  intercept<&cl_icd_dispatch::clBuildProgram>([argument](const auto& next, auto program, auto count,
                                                         auto devices, const char* options, auto... rest) {
    return next(program, count, devices, (argument + " " + (options != nullptr ? options : "")).c_str(),
                rest...);
  });
}

}  // namespace hat::fault
