#pragma once

#include "scanner/model/installation.hpp"

namespace hat {

/// What files and variables say, without loading anything: the variables, the registrations, and one Driver,
/// with an empty view, for each distinct library that they name.
Installation read_installation();

}  // namespace hat
