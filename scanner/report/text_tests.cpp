#include "scanner/base/text.hpp"
#include "scanner/report/text_sections.hpp"
#include "scanner/report/wording.hpp"

namespace hat {
namespace {

constexpr std::size_t shown_log_lines = 6;

void write_measurements(TextPage& page, const std::vector<Measurement>& measurements) {
  std::size_t width = 0;
  for (const auto& figure : measurements) width = std::max(width, figure.case_.size() + 2);
  for (const auto& figure : measurements) {
    page.start(6).add(figure.case_, Tone::plain, width);
    page.add(fmt::format("{:>7} {}", format_figure(figure.value), figure.unit), Tone::heading, 17);
    const std::string spread = figure.spread ? fmt::format(", spread {:.1f}%", *figure.spread * 100) : "";
    page.add(
        fmt::format("{} {}{}", figure.spread ? "median" : "time", format_duration(figure.seconds), spread),
        Tone::plain, 31);
    page.add(figure.size, Tone::faint).end();
  }
}

void write_excerpt(TextPage& page, int depth, std::string_view title, std::string_view text) {
  page.line(depth, fmt::format("{}:{}", title, trim(text).empty() ? " empty" : ""), Tone::faint);
  page.block(depth + 1, page.style.verbose ? std::string(text) : first_lines(text, shown_log_lines));
}

}  // namespace

Tone tone_of(Status status) {
  if (status == Status::skip) return Tone::faint;
  return status == Status::pass ? Tone::good : Tone::bad;
}

void write_failure(TextPage& page, int depth, const TestResult& test) {
  page.block(depth, std::string_view(test.message).substr(first_line(test.message).size()));
  if (test.step && test.step != "checking the result" && !contains(test.message, *test.step))
    page.line(depth, "step: " + *test.step, Tone::faint);
  if (test.build_log) write_excerpt(page, depth, "build log", *test.build_log);
  if (test.output && (page.style.verbose || trim(test.build_log.value_or("")).empty())) {
    write_excerpt(page, depth, "the driver printed", *test.output);
  }
}

void write_tests(TextPage& page, const std::vector<TestResult>& tests) {
  constexpr std::size_t widest_column = 44;
  std::size_t width = 0;
  for (const auto& test : tests) width = std::clamp(test.id.size() + 1, width, widest_column);
  for (const auto& test : tests) {
    page.start(1).add(name_of(test.status), tone_of(test.status), 8).add(test.id, Tone::plain, width);
    page.add(test.status == Status::skip ? "" : fmt::format("{:6.2f} s", test.seconds.count()), Tone::faint,
             10);
    page.add(first_line(test.message)).end();
    write_failure(page, 6, test);
    write_measurements(page, test.measurements);
  }
  page.gap();
  page.field(1, "Tests", test_counts(tests));
}

}  // namespace hat
