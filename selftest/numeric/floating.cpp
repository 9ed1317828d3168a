#include "selftest/numeric/floating.hpp"

#include <CL/cl_half.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

namespace hat {
namespace {

constexpr Real unbounded = std::numeric_limits<Real>::infinity();

int ulp_exponent(const ScalarType& type, Real value) {
  return std::max(value == 0 ? type.min_exponent() : std::ilogb(value), type.min_exponent()) -
         (type.precision - 1);
}

}  // namespace

Real round_to_integer(Real value, Rounding rounding) {
  if (rounding == Rounding::toward_zero) return std::trunc(value);
  if (rounding == Rounding::upward) return std::ceil(value);
  if (rounding == Rounding::downward) return std::floor(value);
  const Real away = std::round(value);
  return std::abs(away - value) == 0.5L ? 2 * std::round(value / 2) : away;
}

Real round_to(const ScalarType& type, Real value, Rounding rounding) {
  if (!std::isfinite(value)) return value;
  const int exponent = ulp_exponent(type, value);
  const Real rounded = std::ldexp(round_to_integer(std::ldexp(value, -exponent), rounding), exponent);
  if (std::abs(rounded) <= largest_finite(type)) return rounded;
  const bool outward =
      rounding == Rounding::nearest_even || rounding == (value > 0 ? Rounding::upward : Rounding::downward);
  return std::copysign(outward ? unbounded : largest_finite(type), value);
}

Bits float_bits(const ScalarType& type, Real value, Rounding rounding) {
  const auto exact = static_cast<double>(round_to(type, value, rounding));
  if (type.size == 2) return cl_half_from_float(static_cast<float>(exact), CL_HALF_RTE);
  return type.size == 4 ? std::bit_cast<std::uint32_t>(static_cast<float>(exact))
                        : std::bit_cast<Bits>(exact);
}

Real largest_finite(const ScalarType& type) {
  const Bits infinity = (type.mask() >> type.precision) << (type.precision - 1);
  return value_of(type, infinity - 1);
}

Real smallest_normal(const ScalarType& type) {
  return value_of(type, Bits{1} << (type.precision - 1));
}

bool is_denormal(const ScalarType& type, Real value) {
  return value != 0 && std::abs(value) < smallest_normal(type);
}

Real ulp_at(const ScalarType& type, Real exact) {
  return std::ldexp(1.0L, ulp_exponent(type, std::fmin(std::abs(exact), largest_finite(type))));
}

Real ulp_error(const ScalarType& type, Real actual, Real exact) {
  if (actual == exact || (std::isnan(actual) && std::isnan(exact))) return 0;
  if (std::isnan(actual) || !std::isfinite(exact)) return unbounded;
  const Real unit = ulp_at(type, exact);
  if (std::isfinite(actual)) return std::abs(actual - exact) / unit;
  if (std::signbit(actual) != std::signbit(exact)) return unbounded;
  const Real last_gap = ulp_at(type, actual);
  return std::max((largest_finite(type) - std::abs(exact) + last_gap) / unit, 0.0L);
}

}  // namespace hat
