#pragma once

#include "scanner/base/json.hpp"

namespace hat {

enum class Severity { error, warning, note };
HAT_ENUM_NAMES(Severity, "error", "warning", "note")

/// One cause, with what shows it and what to do. docs/findings.md lists the codes.
struct Finding {
  std::string code;
  Severity severity = Severity::error;
  std::optional<int> platform;
  std::optional<int> device;
  std::string summary;  ///< One plain sentence.
  std::string evidence;
  std::string fix;
};
HAT_JSON_FIELDS(Finding, code, severity, platform, device, summary, evidence, fix)

}  // namespace hat
