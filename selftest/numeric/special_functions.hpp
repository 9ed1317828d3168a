// References for the math functions of OpenCL C that C++ lacks, with the specification's edge cases.
#pragma once

#include "selftest/numeric/scalar_type.hpp"

namespace hat::reference {

Real sinpi(Real x);
Real cospi(Real x);
Real tanpi(Real x);
Real powr(Real x, Real y);
Real rootn(Real x, Real n);
Real fract(const ScalarType& type, Real x);
Real nextafter(const ScalarType& type, Real x, Real y);
/// The low seven bits of remquo's quotient, with its sign.
int remquo_quotient(Real x, Real y);

/// x * y + z for three values of `type`, close enough that rounding it to that type gives what rounding the
/// exact result would. A double is rounded to nearest already.
Real fused(const ScalarType& type, Real x, Real y, Real z);

}  // namespace hat::reference
