#include "scanner/host/resources.hpp"

#include <uv.h>

#include <cmath>
#include <thread>

#include "scanner/host/cgroup.hpp"
#include "scanner/host/posix.hpp"

namespace hat {

std::uint64_t available_memory() {
  const SystemRoot root;
  const auto kibibytes = leading_number(value_after(root.text("/proc/meminfo"), "MemAvailable:"));
  std::uint64_t bytes = kibibytes ? *kibibytes * 1024 : uv_get_free_memory();
  if (const auto memory = cgroup_memory(root)) bytes = std::min(bytes, memory->free);
  if (const auto limit = address_space_limit()) {
    // A driver maps its compiler, and its threads' stacks and heaps, before any buffer.
    constexpr std::uint64_t driver_share = std::uint64_t{1} << 30;
    bytes = std::min(bytes, std::max(*limit - std::min(*limit, driver_share), *limit / 8));
  }
  return bytes;
}

unsigned available_threads() {
  static const auto quota = cgroup_cpu_quota(SystemRoot());
  const double units = affinity_count().value_or(std::thread::hardware_concurrency());
  return std::max(static_cast<unsigned>(std::ceil(std::min(units, quota.value_or(units)))), 1U);
}

std::uint64_t out_of_memory_kills() {
  return leading_number(value_after(SystemRoot().text("/proc/vmstat"), "oom_kill ")).value_or(0);
}

}  // namespace hat
