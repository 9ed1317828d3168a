// The main facts about a machine, a platform and a device, as rows that any format can show.
#pragma once

#include "scanner/model/host.hpp"
#include "scanner/model/platform.hpp"

namespace hat {

/// Plain text, not yet escaped for anything.
struct Field {
  std::string label;
  std::string value;
};

std::vector<Field> host_fields(const Host& host);
std::vector<Field> main_platform_fields(const Platform& platform);
std::vector<Field> main_device_fields(const Device& device);

}  // namespace hat
