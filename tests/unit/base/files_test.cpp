#include "scanner/base/files.hpp"

#include <gmock/gmock.h>

#include "scanner/base/errors.hpp"
#include "scanner/process/temporary_folder.hpp"

namespace hat::files_test {

using namespace std::string_literals;

class Files : public testing::Test {
 protected:
  fs::path holding(std::string_view bytes) {
    write_file(folder.path() / "file", bytes);
    return folder.path() / "file";
  }
  TemporaryFolder folder{fs::temp_directory_path()};
};

TEST_F(Files, EveryUsualEncodingAndLineEndReadsAlike) {
  for (const std::string& saved :
       {"a\xc3\xa9\nb\n"s, "\xef\xbb\xbf\x61\xc3\xa9\r\nb\r\n"s, "a\xc3\xa9\rb\r"s,
        "\xff\xfe\x61\0\xe9\0\r\0\n\0b\0\r\0\n\0"s, "\xfe\xff\0a\0\xe9\0\n\0b\0\n"s}) {
    EXPECT_EQ(read_text(holding(saved), 100), "a\xc3\xa9\nb\n");
  }
}

TEST_F(Files, ShortFilesAndOddBytesSurvive) {
  for (const std::string& saved : {""s, "a"s, "ab\0cd\0"s, "// caf\xe9\nint x;"s}) {
    EXPECT_EQ(read_text(holding(saved), 100), saved);
  }
}

TEST_F(Files, ALineEndMayStraddleABlock) {
  for (std::size_t length = 16380; length < 16388; ++length) {
    const std::string line(length, 'x');
    EXPECT_EQ(read_text(holding(line + "\r\ny"), 1 << 20), line + "\ny");
  }
}

TEST_F(Files, LongLinesAreCutAndLargeFilesRefused) {
  std::vector<std::string> lines;
  for_each_line(holding("123456\n\nlast"), 4, [&](std::string_view line) { lines.emplace_back(line); });
  EXPECT_THAT(lines, testing::ElementsAre("1234", "", "last"));
  EXPECT_THROW(read_text(holding("12345"), 4), InputError);
  EXPECT_THROW(read_text(folder.path(), 4), InputError);
  EXPECT_THROW(read_text(folder.path() / "absent", 4), InputError);
}

TEST_F(Files, WritingKeepsALinkAndLeavesNoDraft) {
  fs::create_symlink(holding("old"), folder.path() / "link");
  write_file(folder.path() / "link", "new");
  EXPECT_EQ(read_bytes(folder.path() / "file"), "new");
  EXPECT_EQ(list_folder(folder.path()).size(), 2);
  EXPECT_THROW(write_file("/dev/full", "text"), InputError);
}

}  // namespace hat::files_test
