#pragma once

#include <condition_variable>
#include <mutex>
#include <string>
#include <thread>

namespace hat {

/// One line on a terminal that says what is happening and for how long, and is wiped at the end. It shows
/// nothing when the output is piped, and nothing for a run that is over in a blink. Thread-safe.
class ProgressLine {
 public:
  explicit ProgressLine(bool wanted);
  ~ProgressLine();
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;

  void show(std::string_view text);
  /// A line that stays, on standard error, whether or not that is a terminal.
  void log(std::string_view text);

 private:
  void redraw_until_done();
  void wipe();

  bool wanted_;
  std::mutex mutex_;
  std::condition_variable ended_;
  std::string text_;
  bool done_ = false;
  bool drawn_ = false;
  std::thread painter_;
};

}  // namespace hat
