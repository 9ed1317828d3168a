// The machine, apart from OpenCL.
#pragma once

#include <cstdint>

#include "scanner/base/json.hpp"

namespace hat {

struct Host {
  std::optional<std::string> name;
  std::string os;            ///< "Debian GNU/Linux 12 (bookworm)".
  std::string distribution;  ///< The ID and ID_LIKE words of os-release: "ubuntu debian".
  std::string kernel;
  std::string cpu;
  std::uint64_t memory_bytes = 0;
};
HAT_JSON_FIELDS(Host, name, os, distribution, kernel, cpu, memory_bytes)

}  // namespace hat
