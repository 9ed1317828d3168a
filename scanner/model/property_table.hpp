// What can be asked of a platform or a device. Adding a property is one row in property_table.cpp.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace hat {

/// How the driver encodes a value, and what it becomes in a report.
enum class Encoding {
  text,            ///< A string.
  boolean,         ///< true or false.
  uint32,          ///< A number.
  uint64,          ///< A number.
  size,            ///< A number.
  uint32_list,     ///< An array of numbers.
  size_list,       ///< An array of numbers.
  choice,          ///< A constant's name.
  flags,           ///< An array of constants' names.
  choices32,       ///< An array of constants' names.
  choices64,       ///< An array of constants' names.
  choices_intptr,  ///< An array of constants' names.
  version,         ///< "3.0.0".
  named_versions,  ///< [{"name": "cl_khr_fp64", "version": "1.0.0"}].
  identifier,      ///< Hexadecimal digits, grouped as in a UUID.
  pci_address,     ///< "0000:01:00.0".
  amd_topology,    ///< "0000:01:00.0".
  dot_product,     ///< An array of the accelerated forms' names.
  queue_families,  ///< [{"name": "ccs", "count": 4, "properties": [...], "capabilities": [...]}].
};

enum class Unit { none, hexadecimal, bytes, kibibytes, bits, megahertz, nanoseconds, pixels, celsius };

/// "MHz"; empty for a plain number.
std::string_view unit_symbol(Unit unit);

struct NamedConstant {
  std::uint64_t value;
  std::string_view name;
};
using NamedConstants = std::span<const NamedConstant>;

/// A query is made from a version on, or with any one of some extensions.
struct Availability {
  int since = 100;              ///< As opencl_version() gives it; 0 if no version has it in its core.
  std::string_view extensions;  ///< Separated by blanks.
  bool gpu_only = false;

  [[nodiscard]] bool holds(int version, std::string_view offered_extensions, bool is_gpu) const;
};

struct Property {
  const char* name;  ///< The constant's, and its key in a report.
  std::uint32_t id;
  std::string_view label;
  Encoding encoding;
  Unit unit = Unit::none;
  Availability when = {};
  NamedConstants constants = {};
};

/// In the order in which they are shown.
std::span<const Property> platform_properties();
std::span<const Property> device_properties();

/// A row of either table, by its exact name; null if there is none.
const Property* find_property(std::string_view name);

}  // namespace hat
