#include "selftest/numeric/allowed.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace hat {
namespace {

Bits infinity_bits(const ScalarType& type) {
  return (type.mask() >> type.precision) << (type.precision - 1);
}

/// The magnitudes from `low` to `high`, with one sign.
void add_magnitudes(Allowed& allowed, const ScalarType& type, Bits sign, Real low, Real high) {
  if (high < 0) return;
  const Bits first = low <= 0 ? 0 : float_bits(type, low, Rounding::upward);
  // "Result overflow within the specified ULP error is permitted."
  const bool overflows = high > largest_finite(type) && std::ilogb(high) > type.max_exponent();
  const Bits last = overflows ? infinity_bits(type) : float_bits(type, std::abs(high), Rounding::downward);
  if (first <= last) allowed.others.push_back({sign | first, sign | last});
}

}  // namespace

bool Allowed::contains(Bits bits) const {
  return bits == ideal || std::any_of(others.begin(), others.end(), [&](const BitRange& range) {
           return range.first <= bits && bits <= range.last;
         });
}

void Allowed::add(const Allowed& more) {
  if (!contains(more.ideal)) others.push_back({more.ideal, more.ideal});
  for (const BitRange& range : more.others) {
    const auto covers = [&](const BitRange& own) {
      return own.first <= range.first && range.last <= own.last;
    };
    if (std::none_of(others.begin(), others.end(), covers)) others.push_back(range);
  }
}

Allowed allow_anything(const ScalarType& type) {
  return {.others = {{0, type.mask()}}};
}

Allowed allow_float(const ScalarType& type, Real exact, Real tolerance, const FloatRules& rules,
                    Rounding rounding) {
  const Bits sign = type.sign_bit();
  if (rules.finite_only && !(std::abs(exact) <= largest_finite(type))) return allow_anything(type);
  Allowed allowed{.ideal = float_bits(type, exact, rounding), .exact = exact, .tolerance = tolerance};
  if (std::isnan(exact)) {
    allowed.others = {{infinity_bits(type) + 1, sign - 1}, {sign + infinity_bits(type) + 1, type.mask()}};
  }
  if (!std::isfinite(exact)) return allowed;
  if (tolerance > 0) {
    add_magnitudes(allowed, type, 0, exact - tolerance, exact + tolerance);
    add_magnitudes(allowed, type, sign, -exact - tolerance, -exact + tolerance);
  }
  if (rules.truncates) allowed.add({float_bits(type, exact, Rounding::toward_zero)});
  const bool flushed = rules.flushes && exact != 0 && std::abs(exact) - tolerance < smallest_normal(type);
  if (flushed) allowed.add({sign});
  if (flushed || (rules.unsigned_zeros && allowed.ideal == sign)) allowed.add({0});
  return allowed;
}

Real ulp_tolerance(const ScalarType& type, Real exact, Real ulps) {
  if (ulps == 0 || !std::isfinite(exact)) return 0;
  constexpr Real reference_error = 8 * std::numeric_limits<Real>::epsilon();
  return ulps * ulp_at(type, exact) + reference_error * std::abs(exact);
}

}  // namespace hat
