// The inputs that are likeliest to show a fault in an operation.
#pragma once

#include <random>
#include <vector>

#include "selftest/numeric/scalar_type.hpp"

namespace hat {

/// The arguments of one call.
using Inputs = std::array<Bits, 3>;
using InputTypes = std::vector<const ScalarType*>;

/// Where a function's everyday arguments lie.
struct Interval {
  double low = -10;
  double high = 10;
};

/// A type's zeros, limits, ties and so on, the most telling first. There is no signalling NaN among them, nor
/// among the random values, as devices need not support those.
const std::vector<Bits>& edge_values(const ScalarType& type);

/// Every combination of the most telling edge values, then every edge value in every position.
std::vector<Inputs> edge_inputs(const InputTypes& types, Interval usual, std::mt19937_64& random);

/// One of several kinds: usual, of any magnitude, near a tie, nearly equal or cancelling.
Inputs random_inputs(const InputTypes& types, Interval usual, std::mt19937_64& random);

/// Values of `from` on and around those where a conversion to `to` overflows, underflows or meets a tie.
std::vector<Bits> conversion_edges(const ScalarType& from, const ScalarType& to, std::mt19937_64& random);

}  // namespace hat
