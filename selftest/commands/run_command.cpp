#include "selftest/commands/commands.hpp"

namespace hat {

void add_run_command(CLI::App& /*app*/, const TestOptions& /*options*/, Action& /*action*/) {}

}  // namespace hat
