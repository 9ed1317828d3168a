#include "selftest/numeric/test_values.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

#include "scanner/base/lists.hpp"
#include "selftest/numeric/floating.hpp"

namespace hat {
namespace {

std::vector<Bits> float_edges(const ScalarType& type) {
  constexpr Real inf = std::numeric_limits<Real>::infinity();
  constexpr Real nan = std::numeric_limits<Real>::quiet_NaN();
  constexpr Real pi = std::numbers::pi_v<Real>;
  const Real max = largest_finite(type);
  const Real min = smallest_normal(type);
  const Real eps = ulp_at(type, 1);
  const Real tiny = min * eps;
  // clang-format off
  const std::vector<Real> edges{
      0, -0.0L, 1, -1, inf, -inf, nan, max,
      -max, min, -min, tiny, tiny - min, 0.5L, -0.5L, 2, -2, 3, -3, 1.5L, -2.5L, 1 + eps, 1 - eps / 2, 2 / eps - 1,
      // Where rounding to an integer goes wrong.
      0.25L, 0.75L, 3.5L, 4.5L, 0.5L - eps / 4, 0.5L + eps / 2, 1 / eps - 0.5L, 1 / eps + 1, 2 / eps,
      // Exact roots and logarithms, and angles that are hard to reduce.
      4, 8, 10, 27, 100, 1000, pi / 4, pi / 2, pi, 2 * pi, 1e5L, 1e10L, 1e22L,
      // Where results, or the steps of a careless formula, overflow and underflow.
      std::log(max) - 0.1L, std::log(max) + 0.5L, std::log(min), std::log(tiny) + 1, std::log2(max) - 0.5L,
      std::log2(max), std::log2(tiny), std::log10(max) - 0.1L, std::sqrt(max) * 2, std::sqrt(min) / 3, max / 2,
      eps, eps * eps, min / 2, min * 1.5L,
      // Where stock drivers get tgamma and erfc wrong, which random inputs would find only with some seeds.
      37 - 32 * eps, 7.9843593L};
  // clang-format on
  std::vector<Bits> values;
  for (const Real edge : edges) add_unless_listed(values, float_bits(type, edge));
  for (const Real edge : edges) add_unless_listed(values, float_bits(type, edge) ^ type.sign_bit());
  return values;
}

std::vector<Bits> integer_edges(const ScalarType& type) {
  const Bits top = type.sign_bit();
  const Bits ones = type.mask();
  const Bits width = type.width();
  const Bits root = Bits{1} << (width / 2);
  std::vector<Bits> values;
  for (const Bits edge : {Bits{0}, Bits{1}, ones, top, top - 1, Bits{2}, ones - 1, Bits{3}, ones - 2, top + 1,
                          top - 2, root, root - 1, width - 1, width, width + 1, ones / 3, ones / 3 * 2}) {
    add_unless_listed(values, edge);
  }
  for (int bit = 0; bit < type.width(); ++bit) {
    const Bits power = Bits{1} << bit;
    add_unless_listed(values, power);
    // Limits of narrower types, of mul24 too.
    if (bit % 8 == 0 || bit % 8 == 7) {
      for (const Bits edge : {power - 1, -power & ones}) add_unless_listed(values, edge);
    }
  }
  return values;
}

Real random_fraction(std::mt19937_64& random) {
  return static_cast<Real>(random() >> 11) * 0x1p-53L;
}

enum class Spread { usual, moderate, any, near_tie, near_one, count };

Bits random_integer(const ScalarType& type, Spread spread, std::mt19937_64& random) {
  if (spread == Spread::any) return random() & type.mask();
  if (spread == Spread::near_tie) return (random() % 41 - (type.is_signed ? 20 : 0)) & type.mask();
  const Bits length = random() % type.width();
  const Bits value = (random() & type.mask()) >> length;
  return type.is_signed && random() % 2 == 0 ? -value & type.mask() : value;
}

/// Replaces a NaN, which may be a signalling one.
Bits without_nan(const ScalarType& type, Bits bits) {
  return std::isnan(value_of(type, bits)) ? bits ^ (type.sign_bit() >> 1) : bits;
}

Bits random_float(const ScalarType& type, Spread spread, Interval usual, std::mt19937_64& random) {
  if (spread == Spread::any) return without_nan(type, random() & type.mask());
  const Real fraction = random_fraction(random);
  if (spread == Spread::usual) return float_bits(type, usual.low + (usual.high - usual.low) * fraction);
  const Bits sign = random() % 2 == 0 ? 0 : type.sign_bit();
  if (spread == Spread::moderate) {
    return sign | float_bits(type, std::ldexp(1 + fraction, static_cast<int>(random() % 28) - 14));
  }
  if (spread == Spread::near_one) {
    // Where logarithms and inverse functions cancel, and so have methods of their own.
    const Real gap = std::ldexp(fraction - 0.5L, -static_cast<int>(random() % (type.precision * 3 / 4)));
    return (usual.low < 0 ? sign : 0) | float_bits(type, 1 + gap);
  }
  const Bits tie = float_bits(type, std::floor(1 + fraction * 80) / 2);
  return sign | (random() % 2 == 0 ? tie : tie + random() % 5 - 2);
}

}  // namespace

const std::vector<Bits>& edge_values(const ScalarType& type) {
  static const auto all = [] {
    std::vector<std::vector<Bits>> lists;
    lists.reserve(scalar_types.size());
    for (const auto& each : scalar_types)
      lists.push_back(each.is_float() ? float_edges(each) : integer_edges(each));
    return lists;
  }();
  return all.at(find_scalar_type(type.name) - scalar_types.data());
}

std::vector<Inputs> edge_inputs(const InputTypes& types, Interval usual, std::mt19937_64& random) {
  std::vector<Inputs> inputs(types.size() > 1 ? 1 : 0);
  for (std::size_t position = 0; position < types.size(); ++position) {
    const bool is_float = types[position]->is_float();
    const std::size_t crossed = types.size() == 3 ? (is_float ? 8 : 6) : (is_float ? 24 : 18);
    std::vector<Inputs> longer;
    for (Inputs start : inputs) {
      for (std::size_t i = 0; i < crossed; ++i) {
        start[position] = edge_values(*types[position]).at(i);
        longer.push_back(start);
      }
    }
    inputs = std::move(longer);
  }
  for (std::size_t position = 0; position < types.size(); ++position) {
    for (const Bits edge : edge_values(*types[position])) {
      inputs.push_back(random_inputs(types, usual, random));
      inputs.back()[position] = edge;
    }
  }
  return inputs;
}

Inputs random_inputs(const InputTypes& types, Interval usual, std::mt19937_64& random) {
  constexpr auto spreads = static_cast<Bits>(Spread::count);
  const Bits kind = random() % (spreads + 3);
  const bool mixed = kind == spreads;
  const bool related = kind == spreads + 1;
  Inputs inputs{};
  for (std::size_t i = 0; i < types.size(); ++i) {
    const auto spread = static_cast<Spread>(mixed ? random() % spreads : kind < spreads ? kind : 0);
    // An exponent is of interest while it is small.
    const bool exponent = types[0]->is_float() && spread == Spread::usual;
    inputs[i] = types[i]->is_float()
                    ? random_float(*types[i], spread, usual, random)
                    : random_integer(*types[i], exponent ? Spread::near_tie : spread, random);
  }
  const ScalarType& type = *types[0];
  if (!related || types.size() == 1 || types.back() != types[0]) return inputs;
  if (types.size() == 3 && type.is_float()) {
    inputs[2] = float_bits(type, -value_of(type, inputs[0]) * value_of(type, inputs[1]));
  } else {
    inputs[1] = (inputs[0] + random() % 3 - 1) & type.mask();
    if (type.is_float()) inputs[1] = without_nan(type, inputs[1]);
  }
  return inputs;
}

std::vector<Bits> conversion_edges(const ScalarType& from, const ScalarType& to, std::mt19937_64& random) {
  std::vector<Real> marks;
  if (to.is_float()) {
    const Real max = largest_finite(to);
    const Real tiny = value_of(to, 1);
    marks = {
        max,        max + ulp_at(to, max) / 2, smallest_normal(to), smallest_normal(to) - tiny / 2, tiny / 2,
        tiny * 1.5L};
    for (int i = 0; i < 12; ++i) {
      const int exponent = from.is_float() ? static_cast<int>(random() % 30) - 15 : from.width() - 1 - i % 6;
      const Real value = round_to(to, std::ldexp(1 + random_fraction(random), exponent));
      marks.push_back(value + (i % 4 == 0 ? 0 : ulp_at(to, value) / 2));
    }
  } else {
    const Real limit = std::ldexp(1.0L, to.width() - (to.is_signed ? 1 : 0));
    marks = {limit, limit - 0.5L, limit - 1, limit + 0.5L, limit + 1, limit / 2};
  }
  std::vector<Bits> values;
  for (const Real mark : marks) {
    if (!(mark < (from.is_float() ? largest_finite(from) : std::ldexp(1.0L, from.width())))) continue;
    const Bits bits = from.is_float() ? float_bits(from, mark) : static_cast<Bits>(mark);
    if (bits == 0) continue;
    for (const Bits near : {bits - 1, bits, bits + 1}) {
      add_unless_listed(values, near & from.mask());
      add_unless_listed(values, (from.is_float() ? near ^ from.sign_bit() : -near) & from.mask());
    }
  }
  return values;
}

}  // namespace hat
