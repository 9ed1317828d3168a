#include "scanner/build_log/classify.hpp"

namespace hat {

std::optional<Finding> classify_log(std::string_view /*log*/) {
  return std::nullopt;
}

}  // namespace hat
