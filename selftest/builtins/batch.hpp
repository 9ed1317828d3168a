#pragma once

#include "scanner/opencl/session.hpp"
#include "selftest/builtins/check.hpp"

namespace hat::builtins {

/// Runs the checks, many to a kernel, and puts the outcome in the session's result. A kernel that does not
/// build is halved until the culprit is found.
void run_checks(Session& session, Checks checks);

}  // namespace hat::builtins
