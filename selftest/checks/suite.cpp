#include "selftest/checks/suite.hpp"

#include "selftest/checks/checks.hpp"

namespace hat {

std::vector<TestCase> runtime_tests() {
  using namespace checks;
  constexpr Level quick = Level::quick;
  return {
      {{.id = "types.layout",
        .description = "Host and device agree on sizes, alignment, structs and byte order",
        .level = quick,
        .cost = 2},
       type_layout},
      {{.id = "timer.clock",
        .description = "Profiling stamps are in order and agree with the host's clock",
        .level = quick,
        .feature = "profiling"},
       clock_and_stamps},
      {{.id = "queue.shared",
        .description = "Several threads share a queue, and events order two queues",
        .level = quick},
       shared_queue},
      {{.id = "memory.shared", .description = "Queues and kernels share one buffer", .level = quick},
       shared_buffer},
      {{.id = "double.support",
        .description = "Doubles are computed in double precision",
        .level = quick,
        .feature = "double precision"},
       double_support},
      {{.id = "memory.pinned",
        .description = "Buffers in the host's memory are mapped before and after a kernel",
        .level = quick},
       pinned_buffers},
      {{.id = "memory.patterns", .description = "A large buffer holds address and bit patterns", .cost = 5},
       memory_patterns},
      {{.id = "program.cache",
        .description = "Binaries are stored, loaded and run; the time that this saves",
        .feature = "program binaries",
        .cost = 7},
       program_cache},

      {{.id = "queue.waiting", .description = "Calls that wait, and callbacks, do not come back early"},
       waiting_calls},
      {{.id = "queue.wait-lists", .description = "Each kind of command waits for every event in its list"},
       wait_lists},
      {{.id = "memory.host-pointers",
        .description = "Each host-pointer flag and access flag, through a kernel"},
       host_pointer_flags},
      {{.id = "memory.largest",
        .description = "The largest advertised buffer can be used to its end",
        .feature = "the largest buffers",
        .exclusive = true},
       largest_allocation},

      {{.id = "half.support",
        .description = "Halves are stored and computed as advertised",
        .feature = "half precision"},
       half_support},
      {{.id = "queue.out-of-order",
        .description = "Events, barriers and markers order an out-of-order queue",
        .feature = "out-of-order queues"},
       out_of_order_queue},
  };
}

}  // namespace hat
