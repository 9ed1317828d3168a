#include "scanner/base/text.hpp"
#include "scanner/report/html_views.hpp"
#include "scanner/report/templates.hpp"
#include "scanner/report/text_sections.hpp"
#include "scanner/report/wording.hpp"

namespace hat {
namespace {

Json test_view(const TestResult& test) {
  return {{"id", test.id},
          {"status", name_of(test.status)},
          {"tone", tone_class(tone_of(test.status))},
          {"time", test.status == Status::skip ? "" : format_duration(test.seconds)},
          {"message", first_line(test.message)},
          {"log", test_details(test)}};
}

Json chart_view(const std::string& title, const std::string& unit,
                const std::vector<const Measurement*>& figures) {
  double longest = 0;
  for (const Measurement* figure : figures)
    longest = std::max(longest, figure->value * (1 + figure->spread.value_or(0) / 2));
  const auto percent = [&](double value) {
    return fmt::format("{:.1f}%", longest > 0 ? std::max(100 * value / longest, 0.0) : 0);
  };
  Json bars = Json::array();
  for (const Measurement* figure : figures) {
    const double half = figure->value * figure->spread.value_or(0) / 2;
    bars.push_back({{"case", figure->case_},
                    {"size", figure->size},
                    {"value", format_figure(figure->value)},
                    {"width", percent(figure->value)},
                    {"low", percent(figure->value - half)},
                    {"high", percent(figure->value + half)}});
  }
  return {{"title", title},
          {"unit", fmt::format("{}, {} is better", unit, lower_is_better(unit) ? "lower" : "higher")},
          {"bars", std::move(bars)}};
}

}  // namespace

Json tests_view(const Device& device) {
  Json failures = Json::array();
  std::vector<std::pair<std::string, std::vector<TestResult>>> groups;
  for (const auto& test : tests_of(device)) {
    if (test.failed()) {
      failures.push_back(test_view(test));
      continue;
    }
    // A list that fits a screen needs no groups.
    constexpr std::size_t short_list = 40;
    const std::string name = device.tests->size() <= short_list ? ""
                             : test.file                        ? "files"
                                                                : test.id.substr(0, test.id.find('.'));
    if (groups.empty() || groups.back().first != name) groups.emplace_back().first = name;
    groups.back().second.push_back(test);
  }
  Json views = Json::array();
  for (const auto& [name, tests] : groups) {
    constexpr std::size_t smallest_group = 4;
    Json rows = Json::array();
    for (const auto& test : tests) rows.push_back(test_view(test));
    views.push_back({{"group", tests.size() < smallest_group ? "" : name},
                     {"counts", test_counts(tests)},
                     {"tests", std::move(rows)}});
  }
  return {{"counts", test_counts(tests_of(device))},
          {"failures", std::move(failures)},
          {"groups", std::move(views)}};
}

Json charts_view(const Device& device) {
  Json charts = Json::array();
  for (const auto& test : tests_of(device)) {
    std::map<std::string, std::vector<const Measurement*>> by_unit;
    for (const auto& figure : test.measurements) by_unit[figure.unit].push_back(&figure);
    for (const auto& [unit, figures] : by_unit) charts.push_back(chart_view(test.id, unit, figures));
  }
  return charts;
}

}  // namespace hat
