#include "scanner/diagnosis/hat_support.hpp"

namespace hat {

std::optional<HatSupport> hat_support_of(const Platform& /*platform*/, const Device& /*device*/) {
  return std::nullopt;
}

}  // namespace hat
