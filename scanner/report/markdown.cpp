#include "scanner/base/text.hpp"
#include "scanner/report/sheet.hpp"
#include "scanner/report/wording.hpp"

namespace hat {
namespace {

std::string markdown_text(std::string_view text) {
  std::string escaped;
  for (const char c : printable(trim(text))) {
    if (std::string_view("\\`*_[]<>|&~#$").find(c) != std::string_view::npos) escaped += '\\';
    escaped += c == '\n' ? "<br>" : std::string(1, c);
  }
  return escaped;
}

/// Its fence is longer than any that the text holds.
std::string markdown_block(std::string_view text) {
  if (trim(text).empty()) return "";
  std::size_t longest = 2;
  std::size_t run = 0;
  for (const char c : text) longest = std::max(longest, run = c == '`' ? run + 1 : 0);
  return fmt::format("\n{0}text\n{1}\n{0}\n", std::string(longest + 1, '`'), printable(trim(text)));
}

std::string markdown_table(const Table& table) {
  if (table.rows.empty()) return "";
  const auto line = [](const std::vector<std::string>& cells) {
    std::string text = "|";
    for (const auto& cell : cells) text += " " + markdown_text(cell) + " |";
    return text + "\n";
  };
  std::string text = fmt::format("\n## {}\n\n", markdown_text(table.title)) + line(table.columns) +
                     line(std::vector<std::string>(table.columns.size(), "---"));
  for (const auto& row : table.rows) text += line(row.cells);
  return table.note.empty() ? text : text + "\n" + markdown_text(table.note) + "\n";
}

std::string markdown_findings(const std::vector<Finding>& findings) {
  std::string text = findings.empty() ? "" : "\n## Findings\n";
  for (const auto& finding : findings) {
    text += fmt::format(
        "\n### {}\n\n{}\n",
        markdown_text(fmt::format("{} {} {}", name_of(finding.severity), finding.code, scope_of(finding))),
        markdown_text(finding.summary));
    if (!finding.evidence.empty()) text += "\nEvidence:\n" + markdown_block(finding.evidence);
    if (!finding.fix.empty()) text += "\nFix:\n" + markdown_block(finding.fix);
  }
  return text;
}

/// A ticket has room for a few of them, and for the start of each log.
std::string markdown_failures(const std::string& title, const Device& device) {
  constexpr std::size_t detailed = 10;
  constexpr std::size_t log_lines = 20;
  std::string text;
  std::size_t count = 0;
  for (const auto& test : tests_of(device)) {
    if (!test.failed()) continue;
    text += fmt::format("\n**{}** {}: {}\n", name_of(test.status), markdown_text(test.id),
                        markdown_text(first_line(test.message)));
    if (++count <= detailed) text += markdown_block(first_lines(test_details(test), log_lines));
  }
  return text.empty() ? "" : fmt::format("\n## Failed on {}\n{}", markdown_text(title), text);
}

}  // namespace

std::string render_markdown(const Sheet& sheet) {
  std::string text =
      fmt::format("# {}\n\n**{}**\n", markdown_text(sheet.title), markdown_text(sheet.conclusion));
  for (const auto& table : sheet.tables) text += markdown_table(table);
  return text;
}

std::string render_markdown(const Report& report) {
  Table devices{"Devices", {"Selector", "Device", "Platform", "Driver", "Verdict", "Tests"}};
  Table figures{"Benchmarks", {"Device", "Test", "Case", "Result", "Size"}};
  std::string failures;
  for_each_device(report, [&](const Platform& platform, const Device& device) {
    const std::string where = selector(platform, device);
    std::string verdict = verdict_text(report, device);
    for (const auto& [line, tone] : qualification_lines(report.tool, device)) verdict += "\n" + line;
    devices.rows.push_back({{where, device.name, platform.name, driver_version(device), verdict,
                             device.tests ? test_counts(*device.tests) : ""}});
    failures += markdown_failures(where + ": " + device.name, device);
    for (const auto& test : tests_of(device)) {
      for (const auto& figure : test.measurements) {
        figures.rows.push_back({{where, test.id, figure.case_, figure_text(figure), figure.size}});
      }
    }
  });
  devices.note = fmt::to_string(fmt::join(run_caveats(report), " "));
  std::string text = render_markdown(Sheet{"OpenCL report", report.outcome.summary}) + "\n";
  for (const auto& [label, value] : run_facts(report))
    text += fmt::format("- {}: {}\n", label, markdown_text(value));
  return text + markdown_findings(report.findings) + markdown_table(devices) + failures +
         markdown_table(figures);
}

}  // namespace hat
