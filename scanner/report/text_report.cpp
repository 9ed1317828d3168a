#include "scanner/report/text_report.hpp"

#include "scanner/base/text.hpp"
#include "scanner/report/text_sections.hpp"
#include "scanner/report/wording.hpp"

namespace hat {
namespace {

void write_verdict(TextPage& page, int depth, const Report& report, const Device& device) {
  if (device.hat) write_hat_support(page, depth, *device.hat);
  page.field(depth, "Verdict", verdict_text(report, device), verdict_tone(device));
}

void write_checks(TextPage& page, const std::vector<TestResult>& checks) {
  const std::map<std::string, const char*> labels{{query_test_id, "Property queries"},
                                                  {context_test_id, "Context check"},
                                                  {kernel_test_id, "Kernel check"},
                                                  {release_test_id, "Clean exit"}};
  for (const auto& check : checks) {
    if (!labels.contains(check.id) || (check.id == release_test_id && !check.failed())) continue;
    const std::string reason = std::string(first_line(check.message));
    const std::string text = check.failed() ? "FAILED: " + reason : "skipped: " + reason;
    page.field(2, labels.at(check.id), check.status == Status::pass ? "passed" : text, tone_of(check.status));
    write_failure(page, 3, check);
  }
}

void write_tree(TextPage& page, const Report& report) {
  for (const auto& platform : report.platforms) {
    page.line(0, fmt::format("Platform {}: {}", platform.index, platform.name), Tone::heading);
    if (platform.devices.empty()) page.line(1, "no devices", Tone::faint);
    for (const auto& device : platform.devices) {
      if (device.tests)
        page.line(1, fmt::format("Device {}: {} ({})", device.index, device.name, device.type()));
    }
  }
}

void write_scan(TextPage& page, const Report& report) {
  write_host(page, report.host);
  write_installation(page, report.installation);
  for (const auto& platform : report.platforms) {
    page.heading(fmt::format("Platform {}: {}", platform.index, platform.name));
    write_platform_properties(page, platform, report.tool.all_properties);
    for (const auto& device : platform.devices) {
      const auto title =
          fmt::format("Device {}: {}{}", device.index, device.name, device.is_default ? " (default)" : "");
      page.gap();
      page.line(1, device.tests ? title : title + ", not selected",
                device.tests ? Tone::heading : Tone::faint);
      if (!device.tests) continue;
      write_device_properties(page, device, report.tool.all_properties);
      write_checks(page, *device.tests);
      write_verdict(page, 2, report, device);
    }
  }
}

void write_test_run(TextPage& page, const Report& report) {
  page.line(0, run_title(report.tool), Tone::faint);
  for_each_device(report, [&](const Platform& platform, const Device& device) {
    if (!device.tests) return;
    page.heading(fmt::format("{}: {}", selector(platform, device), device.name));
    page.line(1, fmt::format("{} on {}, driver {}", device.type(), platform.name, driver_version(device)),
              Tone::faint);
    write_tests(page, *device.tests);
    write_verdict(page, 1, report, device);
  });
}

/// So that nobody takes one device's verdict for another's.
void write_coverage(TextPage& page, const Report& report) {
  const bool scan = report.tool.mode == Mode::scan;
  std::size_t left_out = 0;
  for_each_device(report, [&](const Platform& platform, const Device& device) {
    if (!device.tests) return;
    page.start(0).add(scan ? "Checked:" : "Tested:", Tone::plain, 13);
    page.add(fmt::format("{}  {}: ", selector(platform, device), device.name));
    page.add(verdict_text(report, device), verdict_tone(device)).end();
    std::size_t indent = 13;
    for (const auto& [line, tone] : qualification_lines(report.tool, device)) {
      page.start(0).add("", Tone::plain, std::exchange(indent, 15)).add(line, tone).end();
    }
  });
  const char* const label = scan ? "Not checked:" : "Not tested:";
  for_each_device(report, [&](const Platform& platform, const Device& device) {
    if (device.tests) return;
    ++left_out;
    page.start(0)
        .add(label, Tone::plain, 13)
        .add(fmt::format("{}  {}", selector(platform, device), device.name))
        .end();
  });
  if (left_out == 0 && !report.platforms.empty()) page.start(0).add(label, Tone::plain, 13).add("none").end();
}

}  // namespace

std::string render_text(const Report& report, TextStyle style) {
  TextPage page(style);
  const Mode mode = report.tool.mode;
  if (report.tool.label) page.line(0, "Label: " + *report.tool.label);
  if (report.host.name && mode != Mode::scan) page.line(0, "Machine: " + *report.host.name);
  if (mode == Mode::list) {
    write_tree(page, report);
  } else if (mode == Mode::scan) {
    write_scan(page, report);
  } else if (mode != Mode::explain) {
    write_test_run(page, report);
  }
  write_findings(page, report.findings);
  page.gap();
  if (mode != Mode::list) write_coverage(page, report);
  for (const auto& caveat : run_caveats(report)) page.line(0, caveat);
  page.block(0, report.outcome.summary, tone_of(report.outcome));
  return page.text();
}

}  // namespace hat
