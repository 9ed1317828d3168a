#include "scanner/host/resources.hpp"

#include <uv.h>

#include <thread>

#include "scanner/base/files.hpp"

namespace hat {

std::uint64_t available_memory() {
  return uv_get_total_memory() / 2;
}

unsigned available_threads() {
  return std::max(std::thread::hardware_concurrency(), 1U);
}

std::uint64_t out_of_memory_kills() {
  const std::string counters = read_bytes("/proc/vmstat").value_or("");
  const auto at = counters.find("oom_kill ");
  return at == std::string::npos ? 0 : std::stoull(counters.substr(at + 9));
}

}  // namespace hat
