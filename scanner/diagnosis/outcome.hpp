#pragma once

#include "scanner/model/report.hpp"

namespace hat {

/// The exit code and the last line, from a report that has its verdicts and findings.
Outcome outcome_of(const Report& report);

}  // namespace hat
