#include "scanner/opencl/describe.hpp"

#include "scanner/opencl/channel.hpp"

namespace hat {

void describe_platform(cl_platform_id handle, Platform& platform) {
  announce("clGetPlatformInfo");
  const cl::Platform source(handle);
  platform.properties["CL_PLATFORM_NAME"] = source.getInfo<CL_PLATFORM_NAME>();
  platform.properties["CL_PLATFORM_VERSION"] = source.getInfo<CL_PLATFORM_VERSION>();
}

void describe_device(cl_device_id handle, bool /*brief*/, Device& device) {
  announce("clGetDeviceInfo");
  const cl::Device source(handle, true);
  device.name = source.getInfo<CL_DEVICE_NAME>();
  const bool cpu = (source.getInfo<CL_DEVICE_TYPE>() & CL_DEVICE_TYPE_CPU) != 0;
  device.properties["CL_DEVICE_NAME"] = device.name;
  device.properties["CL_DEVICE_TYPE"] = Json::array({cpu ? "CL_DEVICE_TYPE_CPU" : "CL_DEVICE_TYPE_GPU"});
  device.properties["CL_DEVICE_VERSION"] = source.getInfo<CL_DEVICE_VERSION>();
  device.properties["CL_DRIVER_VERSION"] = source.getInfo<CL_DRIVER_VERSION>();
  device.properties["CL_DEVICE_EXTENSIONS"] = source.getInfo<CL_DEVICE_EXTENSIONS>();
}

Json describe_image_formats(cl_context /*context*/, cl_device_id /*device*/) {
  return nullptr;
}

}  // namespace hat
