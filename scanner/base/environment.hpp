#pragma once

#include <cstdlib>
#include <map>
#include <optional>
#include <string>

namespace hat {

/// Changes to a child's environment; no value removes the variable.
using EnvironmentChanges = std::map<std::string, std::optional<std::string>>;

/// A variable of this process. An empty one counts as unset.
inline std::optional<std::string> environment_variable(const char* name) {
  const char* value = std::getenv(name);
  if (value == nullptr || *value == '\0') return std::nullopt;
  return value;
}

}  // namespace hat
