// Faults in the answers to clGetDeviceInfo. Each argument starts with a property's number and a colon.
#include "tests/fault_driver/fault_driver.hpp"

namespace hat::fault {
namespace {

using PropertyAnswer = std::function<cl_int(const std::string& rest, std::size_t, void*, std::size_t*)>;

void replace_property(const std::string& argument, const PropertyAnswer& reply) {
  intercept<&cl_icd_dispatch::clGetDeviceInfo>(
      [reply, property = std::stoul(argument, nullptr, 0), rest = argument.substr(argument.find(':') + 1)](
          const auto& next, auto device, auto name, auto... out) {
        return name == property ? reply(rest, out...) : next(device, name, out...);
      });
}

}  // namespace

/// property_bytes=0x1001:de100000
HAT_FAULT(property_bytes) {
  replace_property(argument, [](const std::string& digits, auto... out) {
    std::string bytes;
    for (std::size_t i = 0; i < digits.size(); i += 2) {
      bytes += static_cast<char>(std::stoi(digits.substr(i, 2), nullptr, 16));
    }
    return answer(bytes.data(), bytes.size(), out...);
  });
}

/// property_error=0x101F:-5
HAT_FAULT(property_error) {
  replace_property(argument, [](const std::string& code, auto...) { return std::stoi(code); });
}

/// property_size=0x102C:999999999999 claims that size, and writes nothing.
HAT_FAULT(property_size) {
  replace_property(argument, [](const std::string& size, std::size_t, void*, std::size_t* size_out) {
    if (size_out != nullptr) *size_out = std::stoull(size);
    return CL_SUCCESS;
  });
}

}  // namespace hat::fault
