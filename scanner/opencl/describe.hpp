// Everything that a platform or a device says of itself. A failed query spoils only its own value.
#pragma once

#include <CL/opencl.hpp>

#include "scanner/model/platform.hpp"

namespace hat {

/// Fills in the properties and the query errors.
void describe_platform(cl_platform_id handle, Platform& platform);

/// Fills in the name, the properties and the query errors. With `brief`, only the name and the type.
void describe_device(cl_device_id handle, bool brief, Device& device);

/// The value of Device::image_formats; null for a device without images.
Json describe_image_formats(cl_context context, cl_device_id device);

}  // namespace hat
