#pragma once

#include "selftest/harness/test_case.hpp"

namespace hat::checks {

/// Makes each test that finds a wrong result also run kernels/reproducers/<its id>.cl, if there is one, and
/// attach that file if it shows a wrong result too.
std::vector<TestCase> with_reproducers(std::vector<TestCase> tests);

}  // namespace hat::checks
