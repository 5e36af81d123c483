#pragma once

#include <vector>

#include "simulator/machine/observer.hpp"
#include "simulator/runtime/streams/footprint.hpp"

namespace casebook::simulator {

/// What fences and flags order between one launch, the host, and the launches of other streams.
/// It takes the launch as one thread, so where it errs, it sees more order than there is.
class LaunchFlags {
 public:
  /// A fence, or a write that releases.
  void on_fence(const Instruction& instruction);
  /// An atomic or volatile write that the host can read.
  void on_flag_for_host();
  /// Follows how much of the footprint, which must stay in place, the host's flags come after.
  void follow(Footprint& plain_writes) { followed_.push_back(&plain_writes); }
  bool has_fenced() const { return has_fenced_; }
  bool has_fenced_for_host() const { return has_fenced_for_host_; }

  /// If it reads one of the flags, this launch goes on after the one that wrote it.
  void acquire(const FootprintIndex& flags, const MemoryAccess& access);
  bool comes_after(const StreamWork& work) const;

 private:
  std::vector<Footprint*> followed_;
  VectorClock acquired_;
  bool has_fenced_ = false;
  bool has_fenced_for_host_ = false;
  bool has_unflagged_fence_ = false;
};

}  // namespace casebook::simulator
