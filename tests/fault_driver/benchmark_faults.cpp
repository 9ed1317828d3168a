// Faults that only the benchmarks' large buffers meet.
#include "tests/fault_driver/fault_driver.hpp"

namespace hat::fault {

HAT_FAULT(long_reads_lose_a_byte) {
  intercept<&cl_icd_dispatch::clEnqueueReadBuffer>([](const auto& next, auto queue, auto buffer,
                                                      auto blocking, auto offset, std::size_t size,
                                                      auto... rest) {
    return next(queue, buffer, blocking, offset, size >= (1 << 20) ? size - 1 : size, rest...);
  });
}

}  // namespace hat::fault
