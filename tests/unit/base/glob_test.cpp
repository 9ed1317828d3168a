#include "scanner/base/glob.hpp"

#include <fnmatch.h>
#include <gtest/gtest.h>

namespace hat::glob_test {

std::vector<std::string> sequences_of(const std::vector<std::string>& items, std::size_t longest) {
  std::vector<std::string> all{""};
  for (std::size_t length = 0, start = 0; length < longest; ++length) {
    for (const std::size_t end = all.size(); start < end; ++start) {
      for (const auto& item : items) all.push_back(all[start] + item);
    }
  }
  return all;
}

TEST(Glob, AgreesWithFnmatchOnEveryShortPattern) {
  const auto texts = sequences_of({"a", "c", "*", "]"}, 3);
  for (const auto& pattern : sequences_of({"a", "*", "?", "[a-b]", "[!a]", "[]c-]", "\\*"}, 3)) {
    for (const auto& text : texts) {
      ASSERT_EQ(glob_matches(pattern, text), fnmatch(pattern.c_str(), text.c_str(), 0) == 0)
          << pattern << " on " << text;
    }
  }
}

TEST(Glob, IgnoresLetterCaseAndTakesAnOpenBracketAsItIs) {
  EXPECT_TRUE(glob_matches("Bench.*", "bench.FFT"));
  EXPECT_TRUE(glob_matches("a[b", "a[b"));
  EXPECT_FALSE(glob_matches("*a*a*a*a*a*a*a*a*b", std::string(2000, 'a')));
}

}  // namespace hat::glob_test
