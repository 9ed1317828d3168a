#include "selftest/hat/suite.hpp"

namespace hat {

std::vector<TestCase> hat_tests() {
  return {};
}

Commands build_commands() {
  return {};
}

}  // namespace hat
