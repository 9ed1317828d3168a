// The platforms and devices that this worker can see.
#pragma once

#include <CL/opencl.hpp>

#include "scanner/model/device_job.hpp"
#include "scanner/model/installation.hpp"

namespace hat {

/// Does what every application does first: loads the drivers, and asks each platform for its devices.
View list_platforms();

/// These throw cl::Error, or std::runtime_error if the driver no longer offers that index.
cl_platform_id platform_at(int index);
cl_device_id device_at(const DeviceAddress& address);

bool is_default_device(const DeviceAddress& address);

/// The real path of the library that holds an address, or "".
std::string module_of(const void* address);

/// An entry point that is newer than OpenCL 1.2, or null if the loader lacks it. Check the device's version
/// first: the loader forwards such a call blindly.
void* find_entry_point(const char* name);
#define HAT_ENTRY_POINT(name) reinterpret_cast<decltype(&::name)>(hat::find_entry_point(#name))

}  // namespace hat
