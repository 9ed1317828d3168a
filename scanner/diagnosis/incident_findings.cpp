#include "scanner/diagnosis/incident_findings.hpp"

#include "scanner/base/text.hpp"

namespace hat {
namespace {

Finding finding_of_incident(const Incident& incident, std::string_view who, std::string_view consequence) {
  const bool hang = incident.kind == IncidentKind::hang;
  return {
      .code = hang ? "driver.hang" : "driver.crash",
      .summary = fmt::format("{} {} in {}{}.", who, hang ? "hangs" : "crashes", incident.step, consequence),
      .evidence = std::string(trim(incident.ending + "\n" + first_lines(incident.output, 8))),
      .fix = "Reinstall or update that driver, or remove its registration."};
}

}  // namespace

std::vector<Finding> incident_findings(const Report& report) {
  std::vector<Finding> findings;
  const auto& application = report.installation.application.incident;
  if (application && application->kind == IncidentKind::not_started) {
    return {{.code = "loader.missing",
             .summary = "The OpenCL loader is missing or cannot be loaded.",
             .evidence = std::string(trim(application->output)),
             .fix = "Install your distribution's OpenCL loader."}};
  }
  const bool applications_die = application && application->blames_driver();
  for (const auto& driver : report.installation.drivers) {
    if (!driver.alone.incident || !driver.alone.incident->blames_driver()) continue;
    findings.push_back(
        finding_of_incident(*driver.alone.incident, "The driver " + driver.library,
                            applications_die ? ", and takes every OpenCL application with it" : ""));
  }
  if (applications_die && findings.empty()) {
    findings.push_back(finding_of_incident(*application, "Every OpenCL application", ""));
  }
  return findings;
}

}  // namespace hat
