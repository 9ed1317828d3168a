#include "scanner/host/discover.hpp"

#include <uv.h>

namespace hat {

Host discover_host() {
  uv_utsname_t system{};
  uv_os_uname(&system);
  return {.os = system.sysname, .kernel = system.release, .memory_bytes = uv_get_total_memory()};
}

}  // namespace hat
