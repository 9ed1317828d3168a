// Rounding and error in half, float and double.
#pragma once

#include "selftest/numeric/scalar_type.hpp"

namespace hat {

enum class Rounding { nearest_even, toward_zero, upward, downward };

/// The nearest integer in the given direction, whatever mode the host is in. Keeps the sign of zero.
Real round_to_integer(Real value, Rounding rounding);

/// `value` as the type holds it: rounded once, with IEEE 754's denormals and overflow.
Real round_to(const ScalarType& type, Real value, Rounding rounding = Rounding::nearest_even);
/// The bit pattern of that.
Bits float_bits(const ScalarType& type, Real value, Rounding rounding = Rounding::nearest_even);

Real largest_finite(const ScalarType& type);
Real smallest_normal(const ScalarType& type);
/// Not zero, and nearer to it than any normal number.
bool is_denormal(const ScalarType& type, Real value);

/// The unit in the last place at `exact`, as the OpenCL C specification defines it: the gap between the
/// type's two values around it. At a power of two, where the gaps on its sides differ, it is the wider.
Real ulp_at(const ScalarType& type, Real exact);

/// How many of those units `actual` is from `exact`, without a sign. NaN matches NaN, and an infinity itself;
/// any other pair with a NaN or an infinite `exact` is infinitely far apart. An infinite `actual` stands for
/// every value from the next power of two up. The signs of zeros are not compared.
Real ulp_error(const ScalarType& type, Real actual, Real exact);

}  // namespace hat
