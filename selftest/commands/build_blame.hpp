// Whose fault a failed `hattest build` is. Pure functions.
#pragma once

#include "scanner/model/report.hpp"

namespace hat {

/// One program of the user's file.
struct UserProgram {
  std::string id;
  std::string file;
  std::string source;
  std::string options;
  std::size_t first_line = 1;  ///< In the file.
  bool from_hat = false;
  bool cut_short = false;  ///< The dump ends before its kernel does.
};

/// How the same program fared on other devices, each as "-p 1 -d 0 (name)".
struct OtherBuilds {
  std::vector<std::string> built;
  std::vector<std::string> refused;
};

/// Gives a failed build its first errors with their source lines, its cause and its findings. The device has
/// passed kernel.check, or the build would not have been tried. Only a fault that source of our own repeats
/// leaves the device broken.
void assign_build_blame(TestResult& test, const UserProgram& program, const Device& device,
                        const Report& report, const OtherBuilds& others);

/// The closing line, in the place of one that speaks of tests.
std::string build_summary(const Report& report);

}  // namespace hat
