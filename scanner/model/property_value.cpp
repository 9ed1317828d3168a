#include "scanner/model/property_value.hpp"

#include <cstring>

#include "scanner/base/text.hpp"
#include "scanner/model/property_constants.hpp"

namespace hat {
namespace {

/// The caller has checked that the bytes are there.
template <class Number>
Number number_at(std::string_view bytes, std::size_t offset = 0) {
  Number number{};
  std::memcpy(&number, bytes.data() + offset, sizeof number);
  return number;
}

/// Drivers differ on which numbers have 32 bits and which 64, so the size of the answer decides.
std::uint64_t whole_number(std::string_view bytes) {
  return bytes.size() == 4 ? number_at<std::uint32_t>(bytes) : number_at<std::uint64_t>(bytes);
}

std::string up_to_terminator(std::string_view bytes) {
  return std::string(bytes.substr(0, bytes.find('\0')));
}

std::string version_text(std::uint32_t version) {
  return fmt::format("{}.{}.{}", CL_VERSION_MAJOR(version), CL_VERSION_MINOR(version),
                     CL_VERSION_PATCH(version));
}

Json flag_names(NamedConstants names, std::uint64_t bits) {
  Json flags = Json::array();
  for (std::uint64_t bit = 1; bit != 0; bit <<= 1) {
    if ((bits & bit) != 0) flags.push_back(constant_name(names, bit));
  }
  return flags;
}

std::string pci_text(unsigned domain, unsigned bus, unsigned device, unsigned function) {
  return fmt::format("{:04x}:{:02x}:{:02x}.{:x}", domain, bus, device, function);
}

std::string identifier_text(std::string_view bytes) {
  std::string text;
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    const bool dash = i == 4 || (bytes.size() == 16 && (i == 6 || i == 8 || i == 10));
    text += fmt::format("{}{:02x}", dash ? "-" : "", number_at<std::uint8_t>(bytes, i));
  }
  return text;
}

Json accelerated_forms(std::string_view bytes) {
  constexpr std::array forms{"signed",
                             "unsigned",
                             "mixed_signedness",
                             "accumulating_saturating_signed",
                             "accumulating_saturating_unsigned",
                             "accumulating_saturating_mixed_signedness"};
  Json accelerated = Json::array();
  for (std::size_t i = 0; i < forms.size(); ++i) {
    if (number_at<cl_bool>(bytes, 4 * i) != 0) accelerated.push_back(forms.at(i));
  }
  return accelerated;
}

/// The size of one item of a list; 0 for the other encodings.
std::size_t item_size(Encoding encoding) {
  switch (encoding) {
    case Encoding::uint32_list:
    case Encoding::choices32:
      return 4;
    case Encoding::choices64:
      return 8;
    case Encoding::size_list:
    case Encoding::choices_intptr:
      return sizeof(std::size_t);
    case Encoding::named_versions:
      return sizeof(cl_name_version);
    case Encoding::queue_families:
      return 88;  // cl_queue_family_properties_intel: two bit fields, a count, 64 characters, padding.
    default:
      return 0;
  }
}

Json decode_item(const Property& property, std::string_view bytes) {
  if (property.encoding == Encoding::named_versions) {
    return {{"name", up_to_terminator(bytes.substr(4))},
            {"version", version_text(number_at<cl_uint>(bytes))}};
  }
  if (property.encoding == Encoding::queue_families) {
    return {{"name", up_to_terminator(bytes.substr(20, 64))},
            {"count", number_at<cl_uint>(bytes, 16)},
            {"properties", flag_names(constants::queue_properties, number_at<cl_ulong>(bytes))},
            {"capabilities", flag_names(property.constants, number_at<cl_ulong>(bytes, 8))}};
  }
  const std::uint64_t number = whole_number(bytes);
  if (property.encoding == Encoding::boolean) return number != 0;
  if (property.encoding == Encoding::version) return version_text(number);
  if (property.encoding == Encoding::flags) return flag_names(property.constants, number);
  return property.constants.empty() ? Json(number) : Json(constant_name(property.constants, number));
}

std::optional<Json> decode_structure(Encoding encoding, std::string_view bytes) {
  const auto word = [&](std::size_t i) { return number_at<cl_uint>(bytes, 4 * i); };
  const auto byte = [&](std::size_t i) { return number_at<std::uint8_t>(bytes, i); };
  const std::size_t size = bytes.size();
  if (encoding == Encoding::identifier && (size == 8 || size == 16)) return identifier_text(bytes);
  if (encoding == Encoding::pci_address && size == 16) return pci_text(word(0), word(1), word(2), word(3));
  if (encoding == Encoding::dot_product && size == 24) return accelerated_forms(bytes);
  if (encoding == Encoding::amd_topology && size == 24) {
    constexpr cl_uint pci_express = 1;
    return word(0) == pci_express ? pci_text(0, byte(21), byte(22), byte(23)) : "";
  }
  return std::nullopt;
}

std::string number_words(std::uint64_t number, Unit unit) {
  if (unit == Unit::hexadecimal) return fmt::format("{:#x}", number);
  if (unit == Unit::megahertz && number == 0) return "not stated";
  if (unit == Unit::bytes || unit == Unit::kibibytes) {
    return format_bytes(unit == Unit::bytes ? number : number * 1024);
  }
  return fmt::format("{}{}{}", number, unit == Unit::none ? "" : " ", unit_symbol(unit));
}

std::string item_words(const Json& value, Unit unit) {
  if (value.is_string()) return value.get<std::string>();
  if (value.is_boolean()) return value.get<bool>() ? "yes" : "no";
  if (value.is_number_integer()) return number_words(value.get<std::uint64_t>(), unit);
  if (!value.is_structured()) return dump_json(value);
  std::vector<std::string> parts;
  for (const Json& part : value) parts.push_back(item_words(part, unit));
  return fmt::to_string(fmt::join(parts, " "));
}

}  // namespace

std::size_t scalar_size(Encoding encoding) {
  switch (encoding) {
    case Encoding::boolean:
    case Encoding::uint32:
    case Encoding::choice:
    case Encoding::version:
      return 4;
    case Encoding::uint64:
    case Encoding::flags:
      return 8;
    default:
      return encoding == Encoding::size ? sizeof(std::size_t) : 0;
  }
}

std::optional<Json> decode_property(const Property& property, std::string_view bytes) {
  if (property.encoding == Encoding::text) return up_to_terminator(bytes);
  if (scalar_size(property.encoding) != 0) {
    if (bytes.size() != 4 && bytes.size() != 8) return std::nullopt;
    return decode_item(property, bytes);
  }
  const std::size_t step = item_size(property.encoding);
  if (step == 0) return decode_structure(property.encoding, bytes);
  if (bytes.size() % step != 0) return std::nullopt;
  Json items = Json::array();
  for (std::size_t at = 0; at < bytes.size(); at += step) {
    items.push_back(decode_item(property, bytes.substr(at, step)));
  }
  return items;
}

std::string constant_name(NamedConstants names, std::uint64_t value) {
  for (const NamedConstant& constant : names) {
    if (constant.value == value) return std::string(constant.name);
  }
  return fmt::format("{:#x}", value);
}

std::vector<std::string> property_words(const Property& property, const Json& value) {
  if (!value.is_array()) return {item_words(value, property.unit)};
  std::vector<std::string> words;
  for (const Json& item : value) words.push_back(item_words(item, property.unit));
  return words;
}

}  // namespace hat
