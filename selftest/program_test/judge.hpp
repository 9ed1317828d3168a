// The verdict on one [test]: its results, and what its kernel did to its buffers.
#pragma once

#include <functional>
#include <random>

#include "selftest/program_test/model.hpp"
#include "selftest/program_test/source_text.hpp"

namespace hat::program_test {

/// An argument after a launch.
struct Aftermath {
  Bytes contents;  ///< Of a buffer, or of an output image.
  /// The changed byte of the guard zones that is nearest to the buffer, as an offset from the buffer's start.
  std::optional<std::ptrdiff_t> stray;
};

/// Runs the test's kernel once. Both lists go with Test::arguments.
using Launch = std::function<std::vector<Aftermath>(const std::vector<Bytes>& initial)>;

/// Which zeros of the other sign fail a test. The rest are reported.
enum class ExactZeros { none, those_meant, all };

struct Rules {
  /// The kernel is ours and known to be right, so one launch will do, and any fault is the device's.
  bool trusted = false;
  ExactZeros exact_zeros = ExactZeros::none;
  std::vector<Parameter> parameters;  ///< For their names; may be empty.
};

inline constexpr const char* wrong_result_code = "result.wrong";
inline constexpr const char* zero_sign_code = "result.zero-sign";
inline constexpr const char* access_code = "source.access-mismatch";
inline constexpr const char* bounds_code = "source.out-of-bounds";

struct Problem {
  std::string code;
  bool fails;  ///< Or else it is a warning.
  std::string summary;
  std::string evidence;
  std::string fix;
};

/// Launches as often as it takes to see whether a result depends on what an output held before. The gravest
/// problems come first.
std::vector<Problem> judge(const Test& test, const Rules& rules, std::mt19937_64& random,
                           const Launch& launch);

}  // namespace hat::program_test
