#include "selftest/commands/commands.hpp"

namespace hat {

void add_stress_command(CLI::App& /*app*/, const TestOptions& /*options*/, Action& /*action*/) {}

}  // namespace hat
