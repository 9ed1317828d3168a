#include "scanner/diagnosis/gpu_findings.hpp"

namespace hat {

std::vector<Finding> gpu_findings(const Report& /*report*/) {
  return {};
}

}  // namespace hat
