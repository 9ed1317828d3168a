// The context and queue that the tests of one worker share: making them takes a GPU a tenth of a second.
#pragma once

#include "scanner/model/device_job.hpp"
#include "scanner/opencl/traits.hpp"

namespace hat {

struct OpenDevice {
  cl::Platform platform;
  cl::Device device;
  DeviceTraits traits;
  cl::Context context;
  cl::CommandQueue queue;  ///< In order, and without profiling, as most applications have it.
  /// For Session::build_once(), by kernel file.
  std::shared_ptr<std::map<std::string, cl::Program>> programs =
      std::make_shared<std::map<std::string, cl::Program>>();
};

/// Opens the device at its first call. A worker serves one device. Throws cl::Error.
const OpenDevice& open_device(const DeviceAddress& address);

/// Releases it, if it is open. Throws cl::Error if the driver refuses.
void release_device();

}  // namespace hat
