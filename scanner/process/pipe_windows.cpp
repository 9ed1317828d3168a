#include "scanner/process/pipe_windows.hpp"

#include <random>
#include <stdexcept>
#include <utility>

#include "scanner/base/text.hpp"

namespace hat {
namespace {

constexpr DWORD pipe_capacity = 65536;

}  // namespace

ChildPipe::ChildPipe(Flow flow) : event_(CreateEventW(nullptr, TRUE, FALSE, nullptr)) {
  const bool incoming = flow == Flow::from_child;
  const std::wstring name =
      widen(fmt::format(R"(\\.\pipe\hattools-{}-{:08x})", GetCurrentProcessId(), std::random_device()()));
  const DWORD access = incoming ? PIPE_ACCESS_INBOUND : PIPE_ACCESS_OUTBOUND;
  own_end_ =
      own_handle(CreateNamedPipeW(name.c_str(), access | FILE_FLAG_OVERLAPPED | FILE_FLAG_FIRST_PIPE_INSTANCE,
                                  PIPE_REJECT_REMOTE_CLIENTS, 1, pipe_capacity, pipe_capacity, 0, nullptr));
  SECURITY_ATTRIBUTES inheritable{sizeof inheritable, nullptr, TRUE};
  if (own_end_) {
    child_end_ =
        own_handle(CreateFileW(name.c_str(), incoming ? GENERIC_WRITE | FILE_READ_ATTRIBUTES : GENERIC_READ,
                               0, &inheritable, OPEN_EXISTING, 0, nullptr));
  }
  if (!child_end_) throw std::runtime_error("cannot make a pipe: " + describe_system_error());
  transfer_.hEvent = event_.get();
  if (incoming) block_.resize(pipe_capacity);
}

ChildPipe::~ChildPipe() {
  if (!pending_) return;
  DWORD size = 0;
  CancelIoEx(own_end_.get(), &transfer_);
  GetOverlappedResult(own_end_.get(), &transfer_, &size, TRUE);
}

void ChildPipe::note_start(BOOL finished) {
  pending_ = finished != FALSE || GetLastError() == ERROR_IO_PENDING;
}

bool ChildPipe::collect(DWORD& size) {
  if (!pending_) return false;
  const bool succeeded = GetOverlappedResult(own_end_.get(), &transfer_, &size, FALSE) != FALSE;
  pending_ = !succeeded && GetLastError() == ERROR_IO_INCOMPLETE;
  return succeeded;
}

void ChildPipe::read(const std::function<void(std::string_view)>& sink) {
  // Bounded, so that a child that never stops printing still meets its deadline.
  for (int round = 0; round < 32; ++round) {
    DWORD size = 0;
    if (collect(size)) sink({block_.data(), size});
    if (pending_) return;
    note_start(ReadFile(own_end_.get(), block_.data(), pipe_capacity, nullptr, &transfer_));
    if (!pending_) return;
  }
}

void ChildPipe::write(std::string_view text) {
  backlog_.append(text);
  DWORD size = 0;
  collect(size);
  if (pending_ || backlog_.empty()) return;
  block_ = std::exchange(backlog_, "");
  note_start(
      WriteFile(own_end_.get(), block_.data(), static_cast<DWORD>(block_.size()), nullptr, &transfer_));
}

}  // namespace hat
