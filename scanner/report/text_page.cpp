#include "scanner/report/text_page.hpp"

#include <array>

#include "scanner/base/text.hpp"

namespace hat {

TextPage& TextPage::add(std::string_view text, Tone tone, std::size_t width) {
  constexpr std::array codes{"0", "1", "32", "33", "1;31", "2"};
  const std::string safe = printable_line(replace_all(text, "\t", " "));
  const bool coloured = style.colour && tone != Tone::plain;
  text_ += coloured ? fmt::format("\x1b[{}m{}\x1b[0m", codes.at(static_cast<std::size_t>(tone)), safe) : safe;
  parts_.push_back(safe);
  if (width > 0) text_.append(width > safe.size() ? width - safe.size() : 1, ' ');
  return *this;
}

TextPage& TextPage::start(int depth) {
  text_.append(2 * static_cast<std::size_t>(depth), ' ');
  return *this;
}

void TextPage::end() {
  while (text_.ends_with(' ')) text_.pop_back();
  text_ += '\n';
  if (!parts_.empty()) {
    fields_.emplace_back(parts_.front(),
                         trim(fmt::to_string(fmt::join(parts_.begin() + 1, parts_.end(), " "))));
  }
  parts_.clear();
}

void TextPage::line(int depth, std::string_view text, Tone tone) {
  start(depth).add(text, tone).end();
}

void TextPage::block(int depth, std::string_view text, Tone tone) {
  for (const auto piece : split(text, "\r\n")) line(depth, piece, tone);
}

void TextPage::field(int depth, std::string_view label, std::string_view value, Tone tone) {
  constexpr std::size_t value_column = 26;
  start(depth)
      .add(label, Tone::plain, value_column - 2 * static_cast<std::size_t>(depth))
      .add(value, tone)
      .end();
}

void TextPage::gap() {
  if (!text_.empty() && !text_.ends_with("\n\n")) text_ += '\n';
}

void TextPage::heading(std::string_view text) {
  gap();
  line(0, text, Tone::heading);
}

}  // namespace hat
