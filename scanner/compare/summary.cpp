#include "scanner/compare/summary.hpp"

#include <cmath>
#include <set>

#include "scanner/base/text.hpp"

namespace hat {
namespace {

double share_of(std::size_t part, std::size_t whole) {
  return whole == 0 ? 0 : static_cast<double>(part) / static_cast<double>(whole);
}

/// A one-sided test of two proportions at 1%, which 3 failures of 3 against none of 3 just meet.
void compare_versions_of_device(std::span<DriverGroup> versions) {
  constexpr double critical_z = 2.33;
  std::size_t checked = 0;
  std::size_t failed = 0;
  for (const auto& group : versions) {
    checked += group.checked;
    failed += group.failed;
  }
  const double pooled = share_of(failed, checked);
  for (auto& group : versions) {
    const std::size_t others = checked - group.checked;
    if (others == 0 || group.checked == 0) continue;
    const double other_rate = share_of(failed - group.failed, others);
    const double error =
        std::sqrt(pooled * (1 - pooled) * (share_of(1, group.checked) + share_of(1, others)));
    group.failure_rate_of_other_versions = other_rate;
    group.stands_out = group.failed > 1 && group.failure_rate >= 2 * other_rate &&
                       group.failure_rate - other_rate > critical_z * error;
  }
}

class Summariser {
 public:
  void add_report(const ReportDigest& report) {
    ++summary_.reports;
    std::set<const FindingGroup*> counted;
    for (const auto& finding : report.findings) {
      FindingGroup& group = findings_[{finding.severity, finding.code}];
      if (group.reports == 0) group = {finding.code, finding.severity, 0, report.file};
      group.reports += counted.insert(&group).second ? 1 : 0;
    }
    if (report.devices.empty() && report.exit_code != 0) {
      summary_.failing.push_back(suspect(report, {}, with_codes("no device", report, nullptr)));
    }
  }

  void add_device(const ReportDigest& report, const DeviceDigest& device, const RelativeSpeed& speed) {
    ++summary_.devices;
    auto& [group, speeds] = groups_[{device.name, device.platform_name}][device.driver];
    const std::string verdict(device.verdict ? name_of(*device.verdict) : "none");
    ++group.devices;
    ++group.verdicts[verdict];
    for (const auto code : finding_codes(report, &device)) ++group.findings[std::string(code)];
    group.checked += device.verdict || device.faulty() ? 1 : 0;
    if (device.faulty()) {
      ++group.failed;
      ++summary_.failed_devices;
      summary_.failing.push_back(
          suspect(report, device, with_codes(device.reachable ? verdict : "unreachable", report, &device)));
    }
    if (speed.figures > 0) speeds.push_back(speed.overall);
    if (speed.slow_figures > 0) {
      summary_.slow.push_back(
          suspect(report, device,
                  fmt::format("slow in {} of {}; {:.0f}% of its peers' speed in {}", speed.slow_figures,
                              count_of(speed.figures, "figure"), 100 * speed.worst, speed.worst_figure)));
      summary_.slow.back().relative_speed = speed.overall;
    }
  }

  Summary finish() {
    for (auto& [device, versions] : groups_) {
      for (auto& [version, tally] : versions) {
        auto& [group, speeds] = tally;
        std::tie(group.device, group.platform) = device;
        group.driver_version = version;
        group.failure_rate = share_of(group.failed, group.checked);
        std::sort(speeds.begin(), speeds.end());
        if (!speeds.empty()) group.relative_speed = speeds[speeds.size() / 2];
        summary_.groups.push_back(std::move(group));
      }
      compare_versions_of_device(std::span(summary_.groups).last(versions.size()));
    }
    for (const auto& [key, group] : findings_) summary_.findings.push_back(group);
    std::stable_sort(summary_.groups.begin(), summary_.groups.end(),
                     [](const DriverGroup& a, const DriverGroup& b) {
                       return std::tie(a.stands_out, a.failure_rate, a.devices) >
                              std::tie(b.stands_out, b.failure_rate, b.devices);
                     });
    std::stable_sort(summary_.findings.begin(), summary_.findings.end(),
                     [](const FindingGroup& a, const FindingGroup& b) {
                       return std::tie(a.severity, b.reports) < std::tie(b.severity, a.reports);
                     });
    std::stable_sort(summary_.slow.begin(), summary_.slow.end(),
                     [](const Suspect& a, const Suspect& b) { return a.relative_speed < b.relative_speed; });
    return std::move(summary_);
  }

 private:
  static std::string with_codes(const std::string& state, const ReportDigest& report,
                                const DeviceDigest* device) {
    const auto codes = finding_codes(report, device);
    return codes.empty() ? state : fmt::format("{}: {}", state, fmt::join(codes, " "));
  }

  static Suspect suspect(const ReportDigest& report, const DeviceDigest& device, std::string trouble) {
    return {report.file, report.host.empty() ? report.label : report.host,
            device.name.empty() ? ""
                                : fmt::format("{} (-p {} -d {})", device.name, device.platform, device.index),
            device.driver, std::move(trouble)};
  }

  struct Tally {
    DriverGroup group;
    std::vector<double> speeds;
  };
  Summary summary_;
  std::map<std::pair<std::string, std::string>, std::map<std::string, Tally>> groups_;
  std::map<std::pair<Severity, std::string>, FindingGroup> findings_;
};

}  // namespace

std::vector<std::string_view> finding_codes(const ReportDigest& report, const DeviceDigest* device) {
  std::set<std::string_view> codes;
  for (const auto& finding : report.findings) {
    if (finding.severity != Severity::note && (device == nullptr || device->concerns(finding)))
      codes.insert(finding.code);
  }
  return {codes.begin(), codes.end()};
}

Summary summarise(const Fleet& fleet) {
  const auto speeds = fleet.relative_speeds();
  auto speed = speeds.begin();
  Summariser summariser;
  for (const auto& report : fleet.reports) {
    summariser.add_report(report);
    for (const auto& device : report.devices) summariser.add_device(report, device, *speed++);
  }
  Summary summary = summariser.finish();
  summary.skipped = fleet.skipped;
  return summary;
}

}  // namespace hat
