// A child process that cannot stall or outlive us.
#pragma once

#include <memory>

#include "scanner/base/environment.hpp"
#include "scanner/base/files.hpp"
#include "scanner/base/json.hpp"

namespace hat {

struct ChildSpec {
  fs::path program;  ///< Looked up in PATH if it has no folder.
  std::vector<std::string> arguments;
  EnvironmentChanges environment;
  /// Of stdout and stderr together. Beyond it, the start and the end are kept.
  std::size_t output_limit = 16384;
};

struct ChildEnd {
  int exit_code = 0;
  int signal = 0;
  std::optional<std::string> spawn_error;

  [[nodiscard]] bool clean() const { return exit_code == 0 && signal == 0 && !spawn_error; }
  /// As the system kills a process when memory runs out.
  [[nodiscard]] bool killed_outright() const;
  /// "killed by SIGSEGV", "exited with code 1".
  [[nodiscard]] std::string describe() const;
};

/// Runs in a process group or a job of its own, with the descriptors of scanner/model/protocol.hpp. Used by
/// one thread at a time. Waits end early when interrupted(), and time that this process spends suspended does
/// not count.
class Child {
 public:
  explicit Child(const ChildSpec& spec);
  /// Kills the whole group.
  ~Child();
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;

  void send_line(std::string line);
  /// Nothing if the child ended or the time ran out first.
  std::optional<std::string> receive_line(Seconds timeout);
  /// Nothing if it still runs after that time.
  std::optional<ChildEnd> wait(Seconds timeout);
  /// What it printed since the last call.
  std::string take_output();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

struct ProgramRun {
  std::optional<ChildEnd> end;  ///< Absent if it timed out.
  std::string output;
};

/// Runs a program, such as a package manager, to its end.
inline ProgramRun run_program(const ChildSpec& spec, Seconds timeout) {
  Child child(spec);
  return {child.wait(timeout), child.take_output()};
}

}  // namespace hat
