#include "scanner/cli/terminal.hpp"

#include <sys/ioctl.h>
#include <uv.h>

#include <cerrno>
#include <cstdio>
#include <cstring>

#include "scanner/base/environment.hpp"
#include "scanner/base/errors.hpp"

namespace hat {
namespace {

bool is_terminal(int descriptor) {
  return uv_guess_handle(descriptor) == UV_TTY && environment_variable("TERM") != "dumb";
}

}  // namespace

void print_output(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    throw InputError(std::string("cannot write to standard output: ") + std::strerror(errno));
  }
}

void print_error(std::string_view text) {
  std::fwrite(text.data(), 1, text.size(), stderr);
}

bool output_takes_colour() {
  return is_terminal(1) && !environment_variable("NO_COLOR");
}

bool on_terminal() {
  return is_terminal(1) && is_terminal(2);
}

std::size_t terminal_width() {
  winsize size{};
  return ioctl(2, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

}  // namespace hat
