#include "selftest/runner/machine_lock.hpp"

namespace hat {

void MachineLock::change(Use from, Use to) {
  std::unique_lock lock(mutex_);
  if (from == Use::shared) --sharers_;
  if (from == Use::alone) ++turns_done_;
  changed_.notify_all();
  if (to == Use::shared) {
    changed_.wait(lock, [&] { return sharers_ > 0 || turns_done_ == turns_asked_; });
    ++sharers_;
    changed_.notify_all();
  } else if (to == Use::alone) {
    const std::size_t turn = turns_asked_++;
    changed_.wait(lock, [&] { return sharers_ == 0 && turns_done_ == turn; });
  }
}

}  // namespace hat
