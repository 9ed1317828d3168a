#pragma once

#include "scanner/model/report.hpp"
#include "scanner/report/text_page.hpp"

namespace hat {

/// What the run that made the report prints.
std::string render_text(const Report& report, TextStyle style);

}  // namespace hat
