// OpenCL's scalar types, described at run time, so that one piece of code serves them all.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace hat {

/// A value of any scalar type: its bit pattern in the low bits, and zeros above.
using Bits = std::uint64_t;
/// Holds every half, float and double exactly.
using Real = long double;

struct ScalarType {
  std::string_view name;
  std::size_t size;  ///< In bytes.
  bool is_signed;
  int precision = 0;  ///< The bits of a floating-point significand, the hidden one too. 0 for an integer.

  [[nodiscard]] constexpr bool is_float() const { return precision != 0; }
  [[nodiscard]] constexpr int width() const { return static_cast<int>(size) * 8; }
  [[nodiscard]] constexpr Bits mask() const { return ~Bits{0} >> (64 - width()); }
  [[nodiscard]] constexpr Bits sign_bit() const { return Bits{1} << (width() - 1); }
  /// Of a floating-point type: the exponents of its largest and its smallest normal power of two.
  [[nodiscard]] constexpr int max_exponent() const { return (1 << (width() - precision - 1)) - 1; }
  [[nodiscard]] constexpr int min_exponent() const { return 1 - max_exponent(); }
  constexpr bool operator==(const ScalarType& other) const { return name == other.name; }
};

inline constexpr ScalarType char_type{"char", 1, true};
inline constexpr ScalarType uchar_type{"uchar", 1, false};
inline constexpr ScalarType short_type{"short", 2, true};
inline constexpr ScalarType ushort_type{"ushort", 2, false};
inline constexpr ScalarType int_type{"int", 4, true};
inline constexpr ScalarType uint_type{"uint", 4, false};
inline constexpr ScalarType long_type{"long", 8, true};
inline constexpr ScalarType ulong_type{"ulong", 8, false};
inline constexpr ScalarType half_type{"half", 2, true, 11};
inline constexpr ScalarType float_type{"float", 4, true, 24};
inline constexpr ScalarType double_type{"double", 8, true, 53};

inline constexpr std::array scalar_types{char_type, uchar_type, short_type, ushort_type,
                                         int_type,  uint_type,  long_type,  ulong_type,
                                         half_type, float_type, double_type};
inline constexpr std::array vector_widths{2, 3, 4, 8, 16};

/// Null for a name that is no scalar type.
const ScalarType* find_scalar_type(std::string_view name);
/// The integer type of 1, 2, 4 or 8 bytes.
const ScalarType& integer_type(std::size_t size, bool is_signed);
/// "float" for one lane, "float4" for four.
std::string type_name(const ScalarType& type, int lanes);
/// The lanes that a vector takes in memory: four for three.
constexpr int stored_lanes(int lanes) {
  return lanes == 3 ? 4 : lanes;
}

/// Element `index` of an array in the host's byte order. Past its end is std::out_of_range.
Bits load_bits(const ScalarType& type, std::span<const std::byte> array, std::size_t index);
void store_bits(const ScalarType& type, std::span<std::byte> array, std::size_t index, Bits bits);

/// The value that `bits` has in the signed integer of this type's size.
constexpr std::int64_t sign_extend(const ScalarType& type, Bits bits) {
  return static_cast<std::int64_t>(bits << (64 - type.width())) >> (64 - type.width());
}

/// Exact for floating-point types; for 64-bit integers, wherever long double is wider than double.
Real value_of(const ScalarType& type, Bits bits);

/// For people, with the digits that tell it from its neighbours: "-7", "0.1", "-0", "inf", "nan".
std::string format_value(const ScalarType& type, Bits bits);

}  // namespace hat
