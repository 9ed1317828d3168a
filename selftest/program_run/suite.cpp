#include "selftest/program_run/suite.hpp"

namespace hat {

std::vector<TestCase> known_answer_tests() {
  return {};
}

Commands program_test_commands() {
  return {};
}

}  // namespace hat
