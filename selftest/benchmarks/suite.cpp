#include "selftest/benchmarks/suite.hpp"

namespace hat {

std::vector<TestCase> benchmark_tests() {
  return {};
}

Commands stress_commands() {
  return {};
}

}  // namespace hat
