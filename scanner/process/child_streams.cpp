#include "scanner/process/child_streams.hpp"

#include <utility>

#include "scanner/base/text.hpp"

namespace hat {

void BoundedText::append(std::string_view text) {
  text_.append(text);
  if (text_.size() <= 2 * half_) return;
  dropped_ += text_.size() - 2 * half_;
  text_.erase(half_, text_.size() - 2 * half_);
}

std::string BoundedText::take() {
  if (dropped_ > 0) text_.insert(half_, fmt::format("\n[{} left out]\n", format_bytes(dropped_)));
  dropped_ = 0;
  return std::exchange(text_, "");
}

void LineQueue::append(std::string_view text) {
  for (auto at = text.find('\n'); at != std::string_view::npos; at = text.find('\n')) {
    lines_.push_back(std::exchange(unfinished_, "").append(text.substr(0, at)));
    text.remove_prefix(at + 1);
  }
  unfinished_.append(text);
}

std::optional<std::string> LineQueue::take() {
  if (lines_.empty()) return std::nullopt;
  std::string line = std::move(lines_.front());
  lines_.pop_front();
  return line;
}

}  // namespace hat
