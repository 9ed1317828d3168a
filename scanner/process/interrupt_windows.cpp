#include <atomic>

#include "scanner/base/win32.hpp"
#include "scanner/process/interrupt.hpp"

namespace hat {
namespace {

std::atomic<bool> asked_to_stop = false;

BOOL WINAPI on_console_event(DWORD event) {
  asked_to_stop = true;
  // When the console closes, Windows ends the process as soon as this thread returns, or after five seconds.
  if (event != CTRL_C_EVENT && event != CTRL_BREAK_EVENT) Sleep(INFINITE);
  return TRUE;
}

}  // namespace

void catch_interrupts() {
  SetConsoleCtrlHandler(on_console_event, TRUE);
}

bool interrupted() {
  return asked_to_stop;
}

}  // namespace hat
