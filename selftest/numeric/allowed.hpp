// The results that the OpenCL C specification allows an operation, as sets of bit patterns.
#pragma once

#include <vector>

#include "selftest/numeric/floating.hpp"

namespace hat {

/// The liberties that a device may take with one floating-point type.
struct FloatRules {
  bool flushes = false;         ///< No CL_FP_DENORM.
  bool truncates = false;       ///< No CL_FP_ROUND_TO_NEAREST.
  bool finite_only = false;     ///< No CL_FP_INF_NAN.
  bool unsigned_zeros = false;  ///< The embedded profile, where any zero may be positive.
};

struct BitRange {
  Bits first;
  Bits last;
};

struct Allowed {
  Bits ideal = 0;
  std::vector<BitRange> others;
  Real exact = 0;      ///< Of a floating-point result: before rounding.
  Real tolerance = 0;  ///< Absolute. Zero means correctly rounded.

  [[nodiscard]] bool contains(Bits bits) const;
  void add(const Allowed& more);
};

Allowed allow_anything(const ScalarType& type);

/// Whatever lies within `tolerance` of `exact`, and `exact` rounded. Any NaN stands for a NaN. With no
/// tolerance, a zero has its sign.
Allowed allow_float(const ScalarType& type, Real exact, Real tolerance, const FloatRules& rules,
                    Rounding rounding = Rounding::nearest_even);

/// A limit in ULP as a tolerance, widened by the error that the host's own reference may have.
Real ulp_tolerance(const ScalarType& type, Real exact, Real ulps);

}  // namespace hat
