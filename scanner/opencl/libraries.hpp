// The libraries in this worker, and loading one without the OpenCL loader.
#pragma once

#include "scanner/model/installation.hpp"

namespace hat {

/// The loader's path and its OpenCL version. Its own version is asked only once it has `started` its drivers,
/// which the question would make it do.
Loader describe_loader(bool started);

/// With size and build id, and with the package where the library names it in a note.
std::vector<LoadedFile> loaded_libraries();
/// Those that are not among `earlier` ones, leaving out compiled kernels.
std::vector<LoadedFile> loaded_since(const std::vector<LoadedFile>& earlier);

/// Sets only Probe::error. The library stays loaded.
Probe load_library(const std::string& library);
/// Also asks it for its platforms, as a loader would.
Probe probe_driver(const std::string& library);

}  // namespace hat
