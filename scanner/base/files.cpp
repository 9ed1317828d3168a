#include "scanner/base/files.hpp"

#include <rapidjson/encodedstream.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <memory>
#include <random>
#include <utility>

#include "scanner/base/errors.hpp"
#include "scanner/base/text.hpp"

namespace hat {
namespace {

struct FileCloser {
  void operator()(std::FILE* file) const {
    if (file != stdin) std::fclose(file);
  }
};
using OpenFile = std::unique_ptr<std::FILE, FileCloser>;

[[noreturn]] void fail_on(std::string_view action, const fs::path& path, int error) {
  throw InputError(fmt::format("cannot {} {}: {}", action, path.string(), std::strerror(error)));
}

/// A RapidJSON input stream that, unlike the library's own, tells a NUL byte from the end of the file.
class ByteSource {
 public:
  using Ch = char;
  explicit ByteSource(std::FILE* file) : file_(file) { refill(); }
  [[nodiscard]] bool at_end() const { return next_ == size_; }
  [[nodiscard]] const Ch* Peek4() const { return size_ - next_ >= 4 ? &buffer_.at(next_) : nullptr; }
  Ch Take() {
    past_end = at_end();
    if (past_end) return '\0';
    const Ch byte = buffer_[next_++];
    if (at_end()) refill();
    return byte;
  }
  bool past_end = false;

 private:
  void refill() {
    size_ = std::fread(buffer_.data(), 1, buffer_.size(), file_);
    next_ = 0;
  }
  std::FILE* file_;
  std::array<Ch, 16384> buffer_;
  std::size_t size_ = 0;
  std::size_t next_ = 0;
};

/// A RapidJSON output stream that turns CRLF and CR into LF.
template <class Sink>
struct LineEndFilter {
  using Ch = char;
  void Put(Ch byte) {
    if (std::exchange(after_return, byte == '\r') && byte == '\n') return;
    sink(byte == '\r' ? '\n' : byte);
  }
  Sink sink;
  bool after_return = false;
};

template <class Sink>
void decode(const fs::path& path, Sink sink) {
  const OpenFile file(path == "-" ? stdin : std::fopen(path.string().c_str(), "rb"));
  if (!file) fail_on("read", path, errno);
  ByteSource bytes(file.get());
  rapidjson::AutoUTFInputStream<unsigned, ByteSource> input(bytes);
  LineEndFilter<Sink> output{std::move(sink)};
  while (!bytes.past_end) {
    if (input.GetType() == rapidjson::kUTF8) {
      output.Put(static_cast<char>(input.Take()));
    } else if (!rapidjson::Transcoder<rapidjson::AutoUTF<unsigned>, rapidjson::UTF8<>>::Transcode(input,
                                                                                                  output)) {
      rapidjson::UTF8<>::Encode(output, 0xfffd);
    }
  }
  if (std::ferror(file.get()) != 0) fail_on("read", path, errno);
}

/// Returns 0, or the errno of the failure.
int write_whole(const fs::path& path, const char* mode, std::string_view content) {
  std::FILE* file = std::fopen(path.string().c_str(), mode);
  if (file == nullptr) return errno;
  const int error = std::fwrite(content.data(), 1, content.size(), file) == content.size() ? 0 : errno;
  return std::fclose(file) == 0 ? error : errno;
}

}  // namespace

std::optional<std::string> read_bytes(const fs::path& path, std::size_t limit) {
  std::error_code ignored;
  if (!fs::is_regular_file(path, ignored)) return std::nullopt;
  const OpenFile file(std::fopen(path.string().c_str(), "rb"));
  if (!file) return std::nullopt;
  std::string content;
  std::array<char, 16384> block;
  while (const auto size =
             std::fread(block.data(), 1, std::min(block.size(), limit - content.size()), file.get())) {
    content.append(block.data(), size);
  }
  if (std::ferror(file.get()) != 0) return std::nullopt;
  return content;
}

std::vector<fs::path> list_folder(const fs::path& folder) {
  std::vector<fs::path> entries;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error), end; !error && entry != end; entry.increment(error)) {
    entries.push_back(entry->path());
  }
  std::sort(entries.begin(), entries.end());
  return entries;
}

std::string read_text(const fs::path& path, std::size_t limit) {
  std::string text;
  decode(path, [&](char byte) {
    if (text.size() == limit) {
      throw InputError(fmt::format("{} is larger than the limit of {}", path.string(), format_bytes(limit)));
    }
    text += byte;
  });
  return text;
}

void for_each_line(const fs::path& path, std::size_t line_limit,
                   const std::function<void(std::string_view)>& visit) {
  std::string line;
  decode(path, [&](char byte) {
    if (byte == '\n') {
      visit(line);
      line.clear();
    } else if (line.size() < line_limit) {
      line += byte;
    }
  });
  if (!line.empty()) visit(line);
}

void write_file(const fs::path& path, std::string_view content) {
  std::error_code error;
  const auto old = fs::status(path, error);
  if (fs::exists(old) && !fs::is_regular_file(old)) {
    if (const int failure = write_whole(path, "wb", content)) fail_on("write", path, failure);
    return;
  }
  const fs::path target = fs::exists(old) ? fs::canonical(path) : path;  // A link stays a link.
  const fs::path draft = target.parent_path() / fmt::format(".hattools-{:08x}.tmp", std::random_device()());
  int failure = write_whole(draft, "wbx", content);
  if (failure == 0) {
    if (fs::exists(old)) fs::permissions(draft, old.permissions(), error);
    fs::rename(draft, target, error);
    failure = error.value();
  }
  if (failure != 0) {
    fs::remove(draft, error);
    fail_on("write", path, failure);
  }
}

}  // namespace hat
