#include <sys/ioctl.h>
#include <unistd.h>

#include "scanner/base/environment.hpp"
#include "scanner/cli/console.hpp"

namespace hat {

bool write_stream(std::FILE* stream, std::string_view text) {
  return std::fwrite(text.data(), 1, text.size(), stream) == text.size() && std::fflush(stream) == 0;
}

bool takes_escapes(std::FILE* stream) {
  return isatty(fileno(stream)) != 0 && environment_variable("TERM") != "dumb";
}

std::size_t console_columns() {
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 ? size.ws_col : 0;
}

}  // namespace hat
