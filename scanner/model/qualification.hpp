// Whether a device suits an application.
#pragma once

#include <vector>

#include "scanner/base/json.hpp"

namespace hat {

struct UnmetRequirement {
  std::string requirement;
  std::string found;
};
HAT_JSON_FIELDS(UnmetRequirement, requirement, found)

/// The answer to --require and --profile.
struct Qualification {
  bool qualifies = false;
  std::vector<UnmetRequirement> unmet;
};
HAT_JSON_FIELDS(Qualification, qualifies, unmet)

}  // namespace hat
