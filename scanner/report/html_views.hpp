// The parts of the HTML report, as its templates want them.
#pragma once

#include "scanner/model/report.hpp"

namespace hat {

/// Nested boxes for box.mustache. Of a long run of like siblings, the first few stand for all.
Json topology_view(const Host& host);

/// The failures, and the other tests in groups by the first word of their id.
Json tests_view(const Device& device);

/// A bar chart for each test and unit.
Json charts_view(const Device& device);

}  // namespace hat
