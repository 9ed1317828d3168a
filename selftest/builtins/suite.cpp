#include "selftest/builtins/suite.hpp"

namespace hat {

std::vector<TestCase> builtin_tests() {
  return {};
}

}  // namespace hat
