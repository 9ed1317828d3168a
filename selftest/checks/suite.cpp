#include "selftest/checks/suite.hpp"

namespace hat {

std::vector<TestCase> runtime_tests() {
  return {};
}

}  // namespace hat
