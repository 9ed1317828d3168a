#include "scanner/base/text.hpp"
#include "scanner/compare/difference.hpp"

namespace hat {
namespace {

constexpr std::array area_titles{"Verdicts",
                                 "Findings",
                                 "Driver versions",
                                 "Driver files",
                                 "Loader and registrations",
                                 "Variables",
                                 "Tests",
                                 "Benchmarks that moved beyond their noise",
                                 "Libraries that the drivers load",
                                 "Properties",
                                 "Machine"};
static_assert(area_titles.size() == names_of(Area{}).size());

Sheet sheet_of(const Diff& diff) {
  constexpr std::array tones{Tone::bad, Tone::plain, Tone::good};
  Sheet sheet{"Differences between two OpenCL reports", "No differences.", Tone::good};
  for (const char* title : area_titles) sheet.tables.push_back({title, {"What", "Old", "New"}, {}, 1});
  for (const auto& [area, trend, subject, old, now] : diff.differences) {
    sheet.tables.at(static_cast<std::size_t>(area))
        .rows.push_back({{subject, old, now}, tones.at(static_cast<std::size_t>(trend))});
  }
  Table& left_out = sheet.tables.emplace_back(Table{"Not compared", {"What"}});
  for (const auto& note : diff.not_compared) left_out.rows.push_back({{note}, Tone::faint});
  if (diff.differences.empty()) return sheet;

  const Difference& first = diff.differences.front();
  sheet.tone = first.trend == Trend::worse ? Tone::bad : Tone::warning;
  sheet.conclusion = count_of(diff.differences.size(), "difference") + ".";
  if (first.area == Area::verdicts) {
    sheet.conclusion += fmt::format(" {} was {} and is {}.", first.subject, first.old, first.new_);
  }
  for (const auto& driver : diff.same_version_other_files) {
    sheet.conclusion += fmt::format(
        "\nBoth report {}, but the driver's files differ: suspect a mixed or damaged install.", driver);
  }
  return sheet;
}

}  // namespace

std::string render(const Diff& diff, Format format, TextStyle style) {
  return format == Format::json ? render_json(diff) : render(sheet_of(diff), format, style);
}

}  // namespace hat
