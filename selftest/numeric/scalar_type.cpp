#include "selftest/numeric/scalar_type.hpp"

#include <CL/cl_half.h>
#include <fmt/format.h>

#include <bit>
#include <cmath>
#include <cstring>
#include <stdexcept>

namespace hat {
namespace {

std::size_t offset_of(const ScalarType& type, std::size_t array_size, std::size_t index) {
  if ((index + 1) * type.size > array_size) throw std::out_of_range("an element past the end of its array");
  return index * type.size;
}

/// Where the bytes of a narrower value lie within Bits.
std::size_t low_bytes(const ScalarType& type) {
  return std::endian::native == std::endian::little ? 0 : sizeof(Bits) - type.size;
}

}  // namespace

const ScalarType* find_scalar_type(std::string_view name) {
  for (const auto& type : scalar_types) {
    if (type.name == name) return &type;
  }
  return nullptr;
}

const ScalarType& integer_type(std::size_t size, bool is_signed) {
  for (const auto& type : scalar_types) {
    if (!type.is_float() && type.size == size && type.is_signed == is_signed) return type;
  }
  throw std::logic_error(fmt::format("no integer has {} bytes", size));
}

std::string type_name(const ScalarType& type, int lanes) {
  return std::string(type.name) + (lanes == 1 ? "" : std::to_string(lanes));
}

Bits load_bits(const ScalarType& type, std::span<const std::byte> array, std::size_t index) {
  Bits bits = 0;
  std::memcpy(reinterpret_cast<std::byte*>(&bits) + low_bytes(type),
              array.data() + offset_of(type, array.size(), index), type.size);
  return bits;
}

void store_bits(const ScalarType& type, std::span<std::byte> array, std::size_t index, Bits bits) {
  std::memcpy(array.data() + offset_of(type, array.size(), index),
              reinterpret_cast<const std::byte*>(&bits) + low_bytes(type), type.size);
}

Real value_of(const ScalarType& type, Bits bits) {
  if (!type.is_float()) {
    return type.is_signed ? static_cast<Real>(sign_extend(type, bits)) : static_cast<Real>(bits);
  }
  if (type.size == 2) return cl_half_to_float(static_cast<cl_half>(bits));
  if (type.size == 4) return std::bit_cast<float>(static_cast<std::uint32_t>(bits));
  return std::bit_cast<double>(bits);
}

std::string format_value(const ScalarType& type, Bits bits) {
  if (!type.is_float())
    return type.is_signed ? fmt::to_string(sign_extend(type, bits)) : fmt::to_string(bits);
  const Real value = value_of(type, bits);
  if (std::isnan(value)) return "nan";
  if (type.size == 2) return fmt::format("{:.5g}", static_cast<float>(value));
  return type.size == 4 ? fmt::to_string(static_cast<float>(value))
                        : fmt::to_string(static_cast<double>(value));
}

}  // namespace hat
