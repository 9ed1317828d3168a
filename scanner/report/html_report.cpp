#include "scanner/base/text.hpp"
#include "scanner/report/formats.hpp"
#include "scanner/report/html_views.hpp"
#include "scanner/report/templates.hpp"
#include "scanner/report/text_sections.hpp"
#include "scanner/report/wording.hpp"

namespace hat {
namespace {

/// A section of the text report as labels and values, so that the two forms cannot drift apart.
Json fields_view(const std::function<void(TextPage&)>& write) {
  TextPage page({});
  write(page);
  Json fields = Json::array();
  for (const auto& [label, value] : page.fields()) {
    if (label.empty() && !fields.empty() && fields.back()["heading"] == false) {
      fields.back()["value"].get_ref<std::string&>() += "\n" + value;
    } else {
      fields.push_back({{"label", label}, {"value", value}, {"heading", value.empty()}});
    }
  }
  return fields;
}

Json findings_view(const std::vector<Finding>& findings) {
  Json views = Json::array();
  for (const auto& finding : findings) {
    views.push_back({{"severity", name_of(finding.severity)},
                     {"tone", tone_class(tone_of(finding.severity))},
                     {"code", finding.code},
                     {"scope", scope_of(finding)},
                     {"summary", finding.summary},
                     {"evidence", finding.evidence},
                     {"fix", finding.fix}});
  }
  return views;
}

Json device_view(const Report& report, const Platform& platform, const Device& device) {
  Json qualification = Json::array();
  for (const auto& [line, tone] : qualification_lines(report.tool, device)) {
    qualification.push_back({{"line", line}, {"tone", tone_class(tone)}});
  }
  const auto properties = [&](bool all) {
    return fields_view([&](TextPage& page) {
      if (all) write_platform_properties(page, platform, all);
      write_device_properties(page, device, all);
      if (!all && device.hat) write_hat_support(page, 2, *device.hat);
    });
  };
  const bool described = device.tests && report.tool.mode != Mode::list;
  Json charts = charts_view(device);
  return {{"anchor", fmt::format("p{}d{}", platform.index, device.index)},
          {"selector", selector(platform, device)},
          {"name", device.name},
          {"platform", platform.name},
          {"driver", driver_version(device)},
          {"verdict", verdict_text(report, device)},
          {"tone", tone_class(verdict_tone(device))},
          {"qualification", std::move(qualification)},
          {"described", described},
          {"main", {{"fields", described ? properties(false) : Json()}}},
          {"all", {{"fields", described ? properties(true) : Json()}}},
          {"results", tests_view(device)},
          {"has_charts", !charts.empty()},
          {"charts", std::move(charts)}};
}

}  // namespace

std::string render_html(const Document& document) {
  const Report& report = document.report;
  Json devices = Json::array();
  for_each_device(report, [&](const Platform& platform, const Device& device) {
    devices.push_back(device_view(report, platform, device));
  });
  Json facts = Json::array();
  for (const auto& [label, value] : run_facts(report)) facts.push_back({{"label", label}, {"value", value}});
  const bool scanned = !report.host.kernel.empty();
  const Json view{
      {"title", report.tool.label ? "OpenCL report: " + *report.tool.label : "OpenCL report"},
      {"kind", "report"},
      {"conclusion", report.outcome.summary},
      {"tone", tone_class(tone_of(report.outcome))},
      {"facts", std::move(facts)},
      {"caveats", run_caveats(report)},
      {"has_findings", !report.findings.empty()},
      {"findings", findings_view(report.findings)},
      {"topology", topology_view(report.host)},
      {"host", scanned ? Json{{"fields", fields_view([&](TextPage& page) { write_host(page, report.host); })}}
                       : Json()},
      {"installation", scanned ? Json{{"fields", fields_view([&](TextPage& page) {
                                         write_installation(page, report.installation);
                                       })}}
                               : Json()},
      {"devices", std::move(devices)},
      {"identified", report.tool.identified}};
  // Without a "<", nothing in it can end its element.
  const std::string json = replace_all(render_json(document.json), "<", "\\u003c");
  std::string page = fill_template("report.mustache", view);
  return page.insert(
      page.rfind("</body>"),
      fmt::format("<script type=\"application/json\" {}>\n{}</script>\n", embedded_report_marker, json));
}

}  // namespace hat
