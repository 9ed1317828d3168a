#include "scanner/scan/investigate.hpp"

namespace hat {

void investigate(Scan& /*scan*/) {}

}  // namespace hat
