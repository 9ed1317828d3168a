// The parts of the text report.
#pragma once

#include "scanner/model/report.hpp"
#include "scanner/report/text_page.hpp"

namespace hat {

/// "Hardware topology" and "Supported types".
void write_host(TextPage& page, const Host& host);
/// The loader and the registrations.
void write_installation(TextPage& page, const Installation& installation);

/// What a platform or a device says of itself: the main values, or all of them.
void write_platform_properties(TextPage& page, const Platform& platform, bool all);
void write_device_properties(TextPage& page, const Device& device, bool all);

/// A line for each test, with what a failure needs below it, and the counts.
void write_tests(TextPage& page, const std::vector<TestResult>& tests);
/// What a failure shows below its first line: the rest of the message, the step, the log.
void write_failure(TextPage& page, int depth, const TestResult& test);
Tone tone_of(Status status);

void write_hat_support(TextPage& page, int depth, const HatSupport& support);
void write_findings(TextPage& page, const std::vector<Finding>& findings);

}  // namespace hat
