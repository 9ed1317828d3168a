#include "selftest/benchmarks/suite.hpp"

#include "selftest/benchmarks/benchmarks.hpp"
#include "selftest/benchmarks/stress_events.hpp"

namespace hat {

std::vector<TestCase> benchmark_tests() {
  const auto timed = [](const char* id, const char* description, double cost, bool compiles = true) {
    return TestInfo{.id = id, .description = description, .compiles = compiles, .cost = cost, .timed = true};
  };
  return {
      {timed("bench.compute", "Multiply-adds a second in float, double, half and int", 4), bench_compute},
      {timed("bench.bandwidth", "Reading, writing and copying global memory; reading local memory", 4),
       bench_bandwidth},
      {timed("bench.transfer", "Copies between host and device, from pageable and pinned memory", 2, false),
       bench_transfer},
      {timed("bench.latency", "The time that a launch takes, alone and in a queue", 1), bench_latency},
      {timed("bench.vector-add", "Adding large arrays of float and double", 4), bench_vector_add},
      {timed("bench.lookup", "Summing sqrt, sin and cos over windows of a table, in float and double", 6),
       bench_lookup},
      {timed("bench.fft", "Batches of Fourier transforms of 524,288 complex floats", 8), bench_fft},
  };
}

Commands stress_commands() {
  return {{stress_test_id, test_command(run_stress)}};
}

}  // namespace hat
