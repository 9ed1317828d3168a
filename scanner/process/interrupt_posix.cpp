#include "scanner/process/interrupt.hpp"

#include <atomic>
#include <csignal>

namespace hat {
namespace {

std::atomic<bool> interrupt_flag = false;

}  // namespace

void catch_interrupts() {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    // Under nohup a hang-up stays ignored.
    if (std::signal(signal, [](int) { interrupt_flag = true; }) == SIG_IGN && signal == SIGHUP) {
      std::signal(signal, SIG_IGN);
    }
  }
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
}

bool interrupted() {
  return interrupt_flag;
}

}  // namespace hat
