// The little that a summary keeps of each report.
#pragma once

#include "scanner/base/files.hpp"
#include "scanner/model/platform.hpp"

namespace hat {

struct FindingDigest {
  std::string code;
  Severity severity = Severity::error;
  int platform = -1;  ///< -1 for all.
  int device = -1;
};

struct FigureDigest {
  std::string name;  ///< "bench.fft batch 8, GFLOP/s at 8 x 4 MiB": equal names are comparable.
  double speed = 0;  ///< Higher is better.
};

struct DeviceDigest {
  int platform = 0;
  int index = 0;
  std::string name;
  std::string platform_name;
  std::string driver;
  std::uint64_t compute_units = 0;
  std::uint64_t memory = 0;
  std::optional<Verdict> verdict;
  bool reachable = true;
  std::optional<bool> qualifies;
  int passed = 0;
  int skipped = 0;
  std::vector<std::string> failed;  ///< The tests' ids.
  std::vector<FigureDigest> figures;

  [[nodiscard]] bool unusable() const { return !reachable || verdict == Verdict::broken; }
  /// An unsuitable device works, unless it failed a test as well.
  [[nodiscard]] bool faulty() const {
    return unusable() || verdict == Verdict::limited || (verdict == Verdict::unsuitable && !failed.empty());
  }
  [[nodiscard]] bool concerns(const FindingDigest& finding) const {
    return (finding.platform < 0 || finding.platform == platform) &&
           (finding.device < 0 || finding.device == index);
  }
};

struct ReportDigest {
  std::string file;
  std::string host;
  std::string label;
  std::string tool;
  std::string started;
  double seconds = 0;
  std::string os;
  int exit_code = 0;
  std::vector<FindingDigest> findings;
  std::vector<DeviceDigest> devices;  ///< The selected ones.
};

/// Throws InputError, as load_report() does.
ReportDigest digest_report(const std::string& file);

}  // namespace hat
