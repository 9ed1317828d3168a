#pragma once

#include <functional>

#include "scanner/base/win32.hpp"

namespace hat {

/// A one-way pipe to or from a child. Our end never blocks, and the child's is an ordinary handle. Windows'
/// anonymous pipes cannot do the first.
class ChildPipe {
 public:
  enum class Flow { to_child, from_child };

  /// Throws std::runtime_error.
  explicit ChildPipe(Flow flow);
  ~ChildPipe();
  ChildPipe(const ChildPipe&) = delete;
  ChildPipe& operator=(const ChildPipe&) = delete;

  /// Inheritable.
  [[nodiscard]] HANDLE child_end() const { return child_end_.get(); }
  void close_child_end() { child_end_.reset(); }

  /// Gives what has arrived to `sink`.
  void read(const std::function<void(std::string_view)>& sink);
  /// Sends what it can of earlier text and this, and keeps the rest for the next call.
  void write(std::string_view text = {});
  /// An event that is set when there is reason to call again; null if there will be none.
  [[nodiscard]] HANDLE progress() const { return pending_ ? event_.get() : nullptr; }

 private:
  void note_start(BOOL finished);
  /// Whether the pending transfer has succeeded. It is no longer pending if it failed, either.
  bool collect(DWORD& size);

  OwnedHandle own_end_;
  OwnedHandle child_end_;
  OwnedHandle event_;
  OVERLAPPED transfer_{};
  bool pending_ = false;
  std::string block_;  ///< Belongs to Windows while a transfer is pending.
  std::string backlog_;
};

}  // namespace hat
