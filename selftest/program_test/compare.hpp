// Holding an output against what a file expects.
#pragma once

#include <random>

#include "selftest/program_test/model.hpp"

namespace hat::program_test {

/// The data as it lies in memory. `random` draws finite values from the generator.
Bytes bytes_of(const Data& data, std::mt19937_64& random);

enum class Match { yes, but_for_zero_sign, no };

/// An expected NaN takes any NaN, and an infinity only itself, whatever the tolerance. A ULP is the gap from
/// the expected value to its neighbour away from zero.
Match match(const ScalarType& type, Bits actual, Bits expected, const Tolerance& tolerance);

/// A component of an output, whose `contents` include a HAT buffer's header.
Bits component_of(const Argument& output, const Bytes& contents, std::size_t component);

/// Some of an output's components.
struct Tally {
  std::size_t count = 0;
  std::size_t first = 0;
  void add(std::size_t component) {
    if (count++ == 0) first = component;
  }
};

struct Comparison {
  Tally wrong;
  Tally zero_signs;  ///< Those that are right but for the sign of a zero.
};

Comparison compare(const Argument& output, const Bytes& contents);

/// "element 3.s1 is 2.5, expected 2 within 4 ulp (off by 2.1e+06 ulp)".
std::string describe_difference(const Argument& output, const Bytes& contents, std::size_t component);

/// Whether the specification fixes the sign of each zero that a program gives, as far as its text shows: no
/// option and no built-in that it names leaves the sign open.
bool fixes_zero_signs(std::string_view source, std::string_view options);

/// Whether a test says which zeros it means, and, on a device that `flushes` denormals to a zero of either
/// sign, has no input that might underflow.
bool states_zero_signs(const Test& test, bool flushes);

}  // namespace hat::program_test
