// images.formats
#include <CL/cl_half.h>

#include <bit>
#include <cstring>

#include "scanner/base/embedded.hpp"
#include "selftest/checks/arena.hpp"
#include "selftest/checks/checks.hpp"
#include "selftest/checks/images.hpp"
#include "selftest/harness/verify.hpp"

namespace hat::checks {
namespace {

template <class T>
double stored_value(const cl_uchar* bytes) {
  T value;
  std::memcpy(&value, bytes, sizeof value);
  return value;
}

struct ChannelType {
  const char* name;
  cl_channel_type type;
  std::string_view suffix;  ///< Of the functions that read and write it.
  std::size_t bytes;
  double (*stored)(const cl_uchar*);
  double full_scale = 1;
};

#define HAT_NAMED(constant) #constant, constant

constexpr std::array<ChannelType, 10> channel_types{{
    {HAT_NAMED(CL_UNORM_INT8), "f", 1, stored_value<cl_uchar>, 255},
    {HAT_NAMED(CL_UNORM_INT16), "f", 2, stored_value<cl_ushort>, 65535},
    {HAT_NAMED(CL_HALF_FLOAT), "f", 2,
     [](const cl_uchar* bytes) -> double {
       return cl_half_to_float(static_cast<cl_half>(stored_value<cl_half>(bytes)));
     }},
    {HAT_NAMED(CL_FLOAT), "f", 4, stored_value<cl_float>},
    {HAT_NAMED(CL_SIGNED_INT8), "i", 1, stored_value<cl_char>},
    {HAT_NAMED(CL_SIGNED_INT16), "i", 2, stored_value<cl_short>},
    {HAT_NAMED(CL_SIGNED_INT32), "i", 4, stored_value<cl_int>},
    {HAT_NAMED(CL_UNSIGNED_INT8), "ui", 1, stored_value<cl_uchar>},
    {HAT_NAMED(CL_UNSIGNED_INT16), "ui", 2, stored_value<cl_ushort>},
    {HAT_NAMED(CL_UNSIGNED_INT32), "ui", 4, stored_value<cl_uint>},
}};

struct ChannelOrder {
  const char* name;
  cl_channel_order order;
  std::string_view channels;  ///< As they lie in memory.
};

constexpr std::array<ChannelOrder, 4> channel_orders{{
    {HAT_NAMED(CL_RGBA), "rgba"},
    {HAT_NAMED(CL_BGRA), "bgra"},
    {HAT_NAMED(CL_RG), "rg"},
    {HAT_NAMED(CL_R), "r"},
}};

#undef HAT_NAMED

Bytes random_channels(Session& session, const ChannelType& type, std::size_t count) {
  Bytes bytes = random_bytes(session, count * type.bytes);
  // Each byte then reads s01xxxxx or s10xxxxx, which makes an exponent that is neither all zeros nor all
  // ones.
  if (type.type == CL_HALF_FLOAT || type.type == CL_FLOAT) {
    for (cl_uchar& byte : bytes) byte = (byte & 0xdf) | (~byte >> 1 & 0x20);
  }
  return bytes;
}

void mirror_image(Session& session, const cl::Program& program, const ChannelOrder& order,
                  const ChannelType& type) {
  constexpr Triple size{13, 5, 1};
  constexpr std::size_t pixels = size[0] * size[1];
  const std::size_t channels = order.channels.size();
  const cl::ImageFormat format(order.order, type.type);
  Bytes stored = random_channels(session, type, pixels * channels);
  Bytes written(stored.size(), poison_byte);
  const auto from = make_image(session, CL_MEM_READ_ONLY, format, size, stored.data());
  const auto to = make_image(session, CL_MEM_WRITE_ONLY, format, size, written.data());
  const auto output = session.output<cl_uint4>(pixels);
  session.run(session.kernel(program, fmt::format("mirror_{}", type.suffix), from, to, output),
              {size[0], size[1]});
  const Bytes read = session.download<cl_uchar>(output, pixels * sizeof(cl_uint4));
  announce("clEnqueueReadImage");
  session.queue.enqueueReadImage(to, CL_TRUE, {}, size, 0, 0, written.data());

  const auto read_value = type.suffix == "f"   ? stored_value<cl_float>
                          : type.suffix == "i" ? stored_value<cl_int>
                                               : stored_value<cl_uint>;
  std::vector<double> found_reads, expected_reads, found_writes, expected_writes;
  for (std::size_t pixel = 0; pixel < pixels; ++pixel) {
    const std::size_t mirrored = pixel + size[0] - 1 - 2 * (pixel % size[0]);
    for (std::size_t lane = 0; lane < 4; ++lane) {
      const std::size_t channel = order.channels.find("rgba"[lane]);
      found_reads.push_back(read_value(&read[(4 * pixel + lane) * sizeof(cl_uint)]));
      if (channel == std::string_view::npos) {
        expected_reads.push_back(lane == 3 ? 1 : 0);
        continue;
      }
      expected_writes.push_back(type.stored(&stored[(pixel * channels + channel) * type.bytes]));
      expected_reads.push_back(expected_writes.back() / type.full_scale);
      found_writes.push_back(type.stored(&written[(mirrored * channels + channel) * type.bytes]));
    }
  }
  // Normalised channels are read to 1.5 ulp of a float, or to about a half's precision on embedded devices.
  const double relative = type.full_scale == 1 ? 0 : session.traits.embedded_profile ? 0x1p-9 : 0x1.8p-23;
  const auto what = fmt::format("image{} of {}, {}", type.suffix, order.name, type.name);
  verify_close("read_" + what, found_reads, expected_reads, relative);
  verify_close("write_" + what, found_writes, expected_writes, relative);
}

bool offers_format(const std::vector<cl::ImageFormat>& formats, const ChannelOrder& order,
                   const ChannelType& type) {
  return std::any_of(formats.begin(), formats.end(), [&](const cl::ImageFormat& format) {
    return format.image_channel_order == order.order && format.image_channel_data_type == type.type;
  });
}

}  // namespace

void image_formats(Session& session) {
  require_images(session);
  std::vector<cl::ImageFormat> readable;
  std::vector<cl::ImageFormat> writable;
  announce("clGetSupportedImageFormats");
  session.context.getSupportedImageFormats(CL_MEM_READ_ONLY, CL_MEM_OBJECT_IMAGE2D, &readable);
  session.context.getSupportedImageFormats(CL_MEM_WRITE_ONLY, CL_MEM_OBJECT_IMAGE2D, &writable);
  const auto program = session.build(kernel_source("checks/image_formats.cl"));
  std::size_t tried = 0;
  for (const auto& order : channel_orders) {
    for (const auto& type : channel_types) {
      // The standard level keeps to the formats that OpenCL 1.2 requires, and to plain arrays of floats or
      // bytes.
      const bool common = order.channels.size() == 4 ||
                          (order.order == CL_R && (type.type == CL_FLOAT || type.type == CL_UNORM_INT8));
      if (!common && session.settings.level != Level::full) continue;
      if (!offers_format(readable, order, type) || !offers_format(writable, order, type)) continue;
      mirror_image(session, program, order, type);
      ++tried;
    }
  }
  if (tried == 0)
    throw TestFailure("the device claims images, but lists none of the formats that this requires");
  session.result.message = count_of(tried, "format");
}

}  // namespace hat::checks
