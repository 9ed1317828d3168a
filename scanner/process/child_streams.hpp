// What a child has sent and printed, as it comes in blocks of any size.
#pragma once

#include <deque>
#include <optional>
#include <string>
#include <string_view>

namespace hat {

/// Keeps the start and the end of a stream of any length.
class BoundedText {
 public:
  explicit BoundedText(std::size_t limit) : half_(limit / 2) {}
  void append(std::string_view text);
  std::string take();

 private:
  std::size_t half_;
  std::size_t dropped_ = 0;
  std::string text_;
};

/// Keeps whole lines, without their line feeds.
class LineQueue {
 public:
  void append(std::string_view text);
  [[nodiscard]] bool empty() const { return lines_.empty(); }
  std::optional<std::string> take();

 private:
  std::string unfinished_;
  std::deque<std::string> lines_;
};

}  // namespace hat
