#include "selftest/numeric/special_functions.hpp"

#include <cmath>
#include <limits>
#include <numbers>

#include "selftest/numeric/floating.hpp"

namespace hat::reference {
namespace {

constexpr Real half_turn = std::numbers::pi_v<Real>;
constexpr Real not_a_number = std::numeric_limits<Real>::quiet_NaN();

bool is_odd(Real integer) {
  return std::trunc(integer / 2) * 2 != integer;
}

}  // namespace

// Whole turns are taken off before the multiplication by pi, while that is still exact.
Real sinpi(Real x) {
  if (!std::isfinite(x)) return not_a_number;
  const Real whole = std::round(x);
  if (x == whole) return std::copysign(0.0L, x);
  const Real sine = std::sin(half_turn * (x - whole));
  return is_odd(whole) ? -sine : sine;
}

Real cospi(Real x) {
  if (!std::isfinite(x)) return not_a_number;
  const Real whole = std::round(x);
  const Real cosine = std::sin(half_turn * (0.5L - std::abs(x - whole)));
  return is_odd(whole) && cosine != 0 ? -cosine : cosine;
}

Real tanpi(Real x) {
  return sinpi(x) / cospi(x);
}

Real powr(Real x, Real y) {
  const bool indeterminate = (y == 0 && (x == 0 || std::isinf(x))) || (x == 1 && std::isinf(y));
  if (x < 0 || indeterminate || std::isnan(x) || std::isnan(y)) return not_a_number;
  return std::pow(std::abs(x), y);
}

Real rootn(Real x, Real n) {
  if (n == 0 || (x < 0 && !is_odd(n))) return not_a_number;
  Real root = std::pow(std::abs(x), 1 / n);
  // A step of Newton's method undoes the rounding of 1 / n.
  if (std::isnormal(root)) root += root * (std::abs(x) / std::pow(root, n) - 1) / n;
  return is_odd(n) ? std::copysign(root, x) : root;
}

Real fract(const ScalarType& type, Real x) {
  if (std::isnan(x)) return x;
  if (x == 0 || std::isinf(x)) return std::copysign(0.0L, x);
  return std::fmin(fused(type, x, 1, -std::floor(x)), 1 - ulp_at(type, 0.5L));
}

Real nextafter(const ScalarType& type, Real x, Real y) {
  if (std::isnan(x) || std::isnan(y)) return not_a_number;
  if (x == y) return y;
  if (x == 0) return std::copysign(value_of(type, 1), y);
  const Bits bits = float_bits(type, x);
  return value_of(type, (x < y) == (x > 0) ? bits + 1 : bits - 1);
}

int remquo_quotient(Real x, Real y) {
  if (!std::isfinite(x) || !std::isfinite(y) || y == 0) return 0;
  constexpr int modulus = 128;
  const Real divisor = std::abs(y);
  const Real rest = std::fmod(std::abs(x), modulus * divisor);
  const int quotient =
      static_cast<int>(std::round((rest - std::remainder(rest, divisor)) / divisor)) % modulus;
  return std::signbit(x) == std::signbit(y) ? quotient : -quotient;
}

Real fused(const ScalarType& type, Real x, Real y, Real z) {
  if (type.size == 8) return std::fma(static_cast<double>(x), static_cast<double>(y), static_cast<double>(z));
  // The product is exact in a double. The sum is rounded to odd, which a second rounding cannot spoil.
  const auto product = static_cast<double>(x * y);
  const auto addend = static_cast<double>(z);
  const double sum = product + addend;
  const double part = sum - product;
  const double error = (product - (sum - part)) + (addend - part);
  if (!std::isfinite(sum) || error == 0 || (float_bits(double_type, sum) & 1) != 0) return sum;
  return std::nextafter(sum, error * std::numeric_limits<double>::infinity());
}

}  // namespace hat::reference
