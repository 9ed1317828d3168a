#pragma once

#include <vector>

#include "scanner/base/json.hpp"

namespace hat {

/// Whether HAT can use a device.
struct HatSupport {
  bool usable = false;
  std::optional<std::string> setting;  ///< "HAT=P:1,D:0". Absent if HAT cannot name the device.
  std::vector<std::string> unmet;
  bool f16 = false;  ///< It has cl_khr_fp16, and no test of that failed.
  /// The hat.* tests that ran, without that prefix: those that passed, failed, and need what the device
  /// lacks.
  std::vector<std::string> working;
  std::vector<std::string> failing;
  std::vector<std::string> unavailable;
};
HAT_JSON_FIELDS(HatSupport, usable, setting, unmet, f16, working, failing, unavailable)

}  // namespace hat
