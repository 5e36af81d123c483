#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>

#include "evidence/facts/causes.hpp"
#include "evidence/finding.hpp"
#include "simulator/machine/block.hpp"
#include "simulator/machine/device_memory.hpp"
#include "simulator/machine/launch.hpp"
#include "simulator/machine/warp.hpp"

namespace casebook::simulator {

// See the headers in async/.
struct AsyncCopy;
struct CopyLanding;
struct MbarrierEvent;

namespace fast_path {
struct Trail;
}

/// A valid access by some lanes of the running strand to one object, just before it happens.
/// Constant memory is reported only for watched warps, and local memory for those or on request.
struct MemoryAccess {
  const Warp& warp;
  const Instruction& instruction;
  evidence::Space space;
  evidence::Access access;
  std::uint32_t size;  ///< for each lane; a power of two up to 32, and the offsets are aligned
  LaneMask lanes;
  const Allocation* allocation;  ///< for global and constant memory
  /// Into the allocation, the block's shared storage, or the lane's own part of a frame. A lane
  /// that takes no part repeats the first that does, so loops can run over all 32.
  const Lanes<std::uint64_t>& offsets;
  std::uint64_t base;        ///< plus an offset gives the address within its space
  const std::byte* storage;  ///< plus an offset gives the bytes; for local memory, lane 0's
  bool contiguous;           ///< all 32 lanes take part, each `size` bytes after the one before
};

/// One lane's access that cannot be made. The launch ends after those of this instruction.
struct BadAccess {
  using Cause = evidence::facts::AccessFault;

  const Warp& warp;
  const Instruction& instruction;
  unsigned lane;
  Cause cause;
  evidence::Space space;
  evidence::Access access;
  std::uint32_t size;
  std::uint64_t address;  ///< within its space
  /// The nearest allocation, shared variable or frame; of size 0 at base 0 if there is none.
  std::uint64_t object_base = 0;
  std::uint64_t object_size = 0;
  const Allocation* allocation = nullptr;  ///< that object, if it is an allocation
  const DeadFrame* dead_frame = nullptr;   ///< null if it returned too long ago
};

/// Lanes of the running strand that end the launch.
struct Abort {
  using Cause = evidence::facts::AbortCause;

  const Warp& warp;
  LaneMask lanes;
  Cause cause;
  std::string text;         ///< the assertion's condition
  std::uint64_t value = 0;  ///< the first lane's mask or pointer
  std::uint64_t other = 0;  ///< see Cause
};

/// The launch cannot finish. Each warp's parked strands say where its threads are.
struct Stall {
  std::uint64_t
      cycle_steps;     ///< after which the first block's state repeats; 0 if all threads wait
  bool awaits_memory;  ///< global memory steers the cycle, and nothing can change it
  std::uint64_t blocks_not_started;  ///< of a launch that awaits memory, for want of a seat
  std::span<const Block* const> blocks;
};

/// A copy or a memset. A strided one comes as one access for each row.
struct HostAccess {
  const Allocation& allocation;
  std::uint64_t offset;
  std::uint64_t size;
  evidence::Access access;
  const HostStack& stack;
  /// For the write of a copy within the device: where its bytes come from. Such a copy has no
  /// separate read.
  const Allocation* source = nullptr;
  std::uint64_t source_offset = 0;
  bool is_assumed = false;  ///< it stands for blocks that were not run, and might have made it
  std::uint64_t host_address = 0;  ///< where a read goes
};

/// Watches the machine and changes nothing in it.
class Observer {
 public:
  virtual ~Observer() = default;

  virtual void on_release(const Allocation&) {}
  virtual void on_host_access(const HostAccess&) {}
  /// The device is about to lose all its memory but that of pools.
  virtual void on_reset(const DeviceMemory&) {}
  /// The program ends.
  virtual void on_shutdown(const DeviceMemory&) {}

  virtual void on_launch_begin(const Launch&) {}
  virtual void on_launch_end(const Launch&, Outcome) {}
  /// Now and then in a long launch, with its warp instructions so far.
  virtual void on_progress(const Launch&, std::uint64_t /*steps*/) {}
  virtual void on_block_begin(const Block&) {}
  virtual void on_block_end(const Block&) {}

  /// Asked once. Accesses are so frequent that even an empty call for each one shows.
  virtual bool sees_accesses() const { return true; }
  virtual bool sees_reads_of(evidence::Space) const { return true; }
  virtual bool sees_local_accesses() const { return false; }
  virtual void on_access(const MemoryAccess&) {}
  virtual void on_bad_access(const BadAccess&) {}
  /// A `cp.async` has been seen as a read of its source. Its write never comes to on_access.
  virtual void on_copy_start(const AsyncCopy&) {}
  virtual void on_copy_landing(const CopyLanding&) {}
  virtual void on_copy_commit(const Warp&, LaneMask) {}
  /// After the landings that it caused. So many groups may still pend.
  virtual void on_copy_wait(const Warp&, LaneMask, std::uint32_t /*allowed*/) {}
  virtual void on_mbarrier(const MbarrierEvent&) {}
  virtual void on_fence(const Warp&, const Instruction&, LaneMask) {}
  /// A block barrier opens. Threads that are not among the arrivals have exited, unless the
  /// instruction has a thread count. The activation of a `bar.arrive` may be gone by now.
  virtual void on_barrier(const Block&, std::span<const Arrival>) {}
  /// The strands meet in an exchange of values or in `bar.warp.sync`, which alone orders memory.
  /// Lanes of `mask` that are not `members` have exited or hold no thread.
  virtual void on_warp_sync(const Warp&, std::span<const Strand>, LaneMask /*members*/,
                            LaneMask /*mask*/) {
    has_ignored_it = true;
  }
  /// Lanes of the running strand end a round of a loop that can hold a barrier: see loops.hpp.
  virtual void on_loop_round(const Warp&, const Loop&, LaneMask) {}
  virtual void on_abort(const Abort&) {}
  virtual void on_stall(const Stall&) {}

  /// Asked as a warp starts, after on_block_begin. Only watched warps pay for the next two.
  virtual bool watches(const Warp&) {
    has_ignored_it = true;
    return false;
  }
  /// The lanes are those that pass its guard, and Warp::read gives its sources.
  virtual void before_instruction(const Warp&, const Instruction&, LaneMask) {}
  /// Warp::read gives its destinations. For one that waits, this comes when the wait is over;
  /// for other steering instructions it does not come.
  virtual void after_instruction(const Warp&, const Instruction&, LaneMask) {}
  /// As before_instruction, but only for Warp::follower, and also if no lane passes the guard.
  virtual void on_followed(const Warp&, const Instruction&, LaneMask) {}

  /// Whether it can do without all events between a launch's begin and its end, but for those
  /// below, if that launch has no fault, race, undefined value or missed barrier.
  virtual bool allows_fast_path() const { return false; }
  /// Whether the trails in that allocation must say just which bytes were used.
  virtual bool needs_ranges_in(const Allocation&) { return false; }
  /// If it might have a finding there, the launch is taken back and runs with every event.
  virtual bool objects_to(const fast_path::Trail&) { return false; }
  virtual void on_trail(const fast_path::Trail&) {}
  /// Both counts go back to 0 if the launch is taken back.
  virtual void on_fast_progress(const Launch&, std::uint64_t /*blocks*/, std::uint64_t /*steps*/) {}

  /// Set where a frequent event is not overridden, so that the machine stops sending it.
  bool has_ignored_it = false;
};

}  // namespace casebook::simulator
