#pragma once

#include <vector>

#include "scanner/base/json.hpp"

namespace hat {

/// Whether HAT can use a device.
struct HatSupport {
  bool usable = false;
  std::optional<std::string> setting;  ///< "HAT=P:1,D:0".
  std::vector<std::string> unmet;
};
HAT_JSON_FIELDS(HatSupport, usable, setting, unmet)

}  // namespace hat
