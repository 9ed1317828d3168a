// Ctrl-C, and the other polite requests to stop.
#pragma once

namespace hat {

/// From now on such a request only sets the flag, so that workers are stopped, folders removed and the report
/// written. A write to a closed pipe fails instead of killing us.
void catch_interrupts();

bool interrupted();

}  // namespace hat
