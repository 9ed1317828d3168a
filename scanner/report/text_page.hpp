#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace hat {

enum class Tone { plain, heading, good, warning, bad, faint };

struct TextStyle {
  bool colour = false;
  bool verbose = false;
};

/// Lines for a terminal. Whatever it is given stays text: control characters and invalid UTF-8 are made
/// visible.
class TextPage {
 public:
  explicit TextPage(TextStyle page_style) : style(page_style) {}

  /// Part of a line, padded to `width`. The first part of a line is indented by `depth` steps.
  TextPage& add(std::string_view text, Tone tone = Tone::plain, std::size_t width = 0);
  TextPage& start(int depth);
  void end();

  void line(int depth, std::string_view text, Tone tone = Tone::plain);
  /// Text of several lines, each of them indented.
  void block(int depth, std::string_view text, Tone tone = Tone::plain);
  /// A label and its value, in the columns that all fields share.
  void field(int depth, std::string_view label, std::string_view value, Tone tone = Tone::plain);
  /// A blank line, unless the page is empty or ends with one.
  void gap();
  void heading(std::string_view text);

  [[nodiscard]] const std::string& text() const { return text_; }
  /// The same lines for another layout: the first part of each, and its other parts. The first is empty where
  /// a value goes on from the line above.
  [[nodiscard]] const std::vector<std::pair<std::string, std::string>>& fields() const { return fields_; }

  const TextStyle style;

 private:
  std::string text_;
  std::vector<std::string> parts_;
  std::vector<std::pair<std::string, std::string>> fields_;
};

}  // namespace hat
