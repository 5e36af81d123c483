#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "evidence/facts/causes.hpp"
#include "evidence/facts/history.hpp"
#include "evidence/facts/memory_object.hpp"
#include "evidence/finding.hpp"

// What the simulator knows of a finding beyond the finding's own fields. There is no sentence here,
// and no choice of the frame to show: both are made by evidence/story, each time a log is read.
namespace casebook::evidence::facts {

/// A call that has returned, and whose frame is still in use.
struct ReturnedCall {
  Frame heading;
  std::optional<Frame> address_taken;
  Frame returned;
  Frames call;
};

struct BadAccess {
  AccessFault cause = AccessFault::outside;
  std::optional<MemoryObject> nearest;
  std::optional<ReturnedCall> returned_call;  ///< empty if it returned too long ago
  std::optional<SharedPacking> packing;  ///< if the variable itself is misaligned for the access

  // What the trace knows of a wrong address.
  std::optional<MemoryObject> intended;           ///< what the thread meant to reach
  std::optional<std::uint64_t> lossless_address;  ///< set if that one lies in the intended object
  std::uint64_t element_size = 0;                 ///< as the pointer's type has it
  bool pointer_is_null = false;
  bool pointer_is_hosts = false;
};

/// By a thread, or by a copy to the host if the finding has no thread.
struct UninitializedRead {
  MemoryObject allocation;
  std::uint64_t gap_begin = 0;
  std::uint64_t gap_end = 0;
  std::uint64_t bytes_written = 0;
  bool is_in_reused_block = false;  ///< of a declared pool, which handed those bytes out before
};

/// Where an undefined value first matters. The finding is where it came from.
struct ValueUse {
  UseKind kind = UseKind::result;
  Frames frames;
  std::optional<Index3> thread;
  bool is_computed = false;  ///< else it was only copied on its way
};

/// In shared or local memory. The finding's address is the first byte that nothing wrote.
struct UnwrittenValue {
  MemoryObject object;
  Frames writer;  ///< of other bytes of a shared variable
  ValueUse use;
};

/// The source lane has left, or holds no thread, if the mask names it.
struct OutsideShuffle {
  std::uint32_t mask = 0;
  std::uint32_t lane = 0;
  std::uint32_t source_lane = 0;
  ValueUse use;
};

struct Leak {
  MemoryObject allocation;
};

struct Synchronisation {
  SyncKind kind = SyncKind::barrier;
  Frames frames;
};

/// The asynchronous copy in a race. It is the later access if it is starting, else the earlier one.
/// In global memory the race is on its source.
struct RacingCopy {
  CopyStage stage = CopyStage::starting;
  bool meets_copy = false;  ///< the other access is a copy's write too
  Frames commit;            ///< to a group, or to an mbarrier
  Frames wait;              ///< that it landed at; else its own thread's last one since it started
  std::uint32_t allowed = 0;       ///< the groups that this wait lets pend
  std::uint32_t newer_groups = 0;  ///< than the copy's, at this wait
  Frames others_wait;              ///< of the thread that meets it, for that thread's own copies
};

/// Within a launch. The finding is the later access.
struct Race {
  MemoryObject object;
  Distance distance = Distance::other_block;
  RelatedPlace earlier;
  Frames last_barrier;                   ///< that both threads passed
  std::vector<Synchronisation> between;  ///< none of which orders the accesses
  RaceCause cause = RaceCause::unordered;
  bool earlier_has_block_scope = false;
  /// Where the first thread, or one after it, wrote a flag, and where the second learnt of that.
  Frames flag_set;
  Frames flag_read;
  Frames block_fence;  ///< between the earlier access and the flag
  std::optional<RacingCopy> copy;
  std::optional<Frame> loop_end;  ///< which just one of the threads has passed since that barrier
};

/// Threads of a block, as a mask of lanes for each warp.
using ThreadSet = std::vector<std::uint32_t>;

/// The threads of a block that are at one place.
struct Crowd {
  enum class State : std::uint8_t { running, at_warp_sync, at_barrier };

  State state = State::at_barrier;
  Frames frames;
  ThreadSet threads;
  std::uint32_t mask = 0;  ///< of the warp operation
  ThreadSet awaited;       ///< those that the mask names, and that have not come
};

struct SplitBarrier {
  std::vector<Crowd> crowds;
  std::uint32_t block_size = 0;
};

/// The threads are at one barrier of the source, but in different rounds of a loop around it.
struct UnevenRounds {
  Crowd behind;
  Crowd ahead;
  std::optional<std::uint32_t> lead;  ///< in rounds; empty if they are at copies of the barrier
  Frames bypass;                      ///< a branch that can lead past the barrier
  std::uint32_t block_size = 0;
};

struct SkippedBarrier {
  Crowd waiting;
  Crowd skipping;  ///< at their last write, after which they exited
  Frames bypass;
  std::uint32_t block_size = 0;
};

/// A phase of an mbarrier that threads wait for in vain.
struct AwaitedPhase {
  MemoryObject object;
  std::uint64_t address = 0;
  std::uint64_t number = 0;  ///< from 0
  Frames initialised;
  std::uint32_t expected = 0;
  std::uint32_t missing = 0;
  Crowd arrived;  ///< at the place of the last arrival
  Crowd waiting;
  ThreadSet exited;  ///< with no arrival in this phase
};

struct Stall {
  std::uint64_t cycle_steps = 0;  ///< after which the state repeats; 0 if every thread waits
  bool awaits_memory = false;     ///< global memory steers the cycle, and nothing can change it
  std::uint64_t blocks_not_started = 0;
  std::vector<Crowd> crowds;
  std::uint32_t block_size = 0;
  std::vector<AwaitedPhase> phases;  ///< whose waiting threads are in no crowd
};

struct Abort {
  AbortCause cause = AbortCause::trap;
  ThreadSet threads;
  std::string condition;    ///< of an assertion
  std::uint64_t value = 0;  ///< the first lane's mask or pointer
  std::uint32_t call_depth = 0;
  std::uint64_t other = 0;  ///< see AbortCause
};

/// A launch, copy, memset, allocation or free in a stream, and its access to an allocation.
struct StreamWork {
  /// Streams are numbered in the order of their creation. Empty for the default stream.
  std::optional<std::uint64_t> stream;
  std::string call;    ///< the API function
  std::string kernel;  ///< empty unless it is a launch
  Frames host_frames;
  std::optional<Access> access;  ///< empty for an allocation or a free
  Frames device_frames;
};

/// The finding's address is the first byte that both use.
struct StreamRace {
  MemoryObject allocation;
  StreamWork earlier;
  StreamWork later;
};

struct FreedInUse {
  MemoryObject allocation;
  StreamWork use;
  StreamWork free;
};

struct UsedBeforeAllocation {
  StreamWork allocation;
  StreamWork use;
};

/// The finding is the host's access to pinned or managed memory that the work uses too.
struct HostRace {
  enum class Cause : std::uint8_t {
    no_wait,
    host_function,  ///< it made the access, and its stream is not ordered with the work's
    no_fence,       ///< the host has read a flag of the kernel's, which does not cover this write
  };

  MemoryObject allocation;
  StreamWork work;
  std::optional<Cause> cause;  ///< a log may leave out `no_wait`
};

/// The finding is the host's access to an address that only the device has, or that nothing has.
struct BadHostAccess {
  MemoryObject nearest;
};

/// A NaN or an infinity that a kernel made, as it is stored to global memory.
struct NotFinite {
  MemoryObject object;
  TraceValue value;
};

struct FailedCall {
  struct Pointer {
    std::string role;  ///< "destination"
    std::uint64_t address = 0;
    std::uint64_t span = 0;
    std::optional<MemoryObject> nearest;
  };

  std::vector<Pointer> pointers;
};

/// To a Question about a value. It is no error, and only a trace's own log holds one.
struct Answer {
  enum class Outcome : std::uint8_t {
    of_line,
    of_value,
    not_run,
    unwritten,
    only_by_host,
    divided,
    unknown
  };

  Outcome outcome = Outcome::unknown;
  Frame asked;
  std::string subject;
  std::optional<MemoryObject> object;
};

using Event =
    std::variant<BadAccess, UninitializedRead, UnwrittenValue, OutsideShuffle, UnevenRounds,
                 SkippedBarrier, Leak, Race, SplitBarrier, Stall, Abort, StreamRace, FreedInUse,
                 UsedBeforeAllocation, HostRace, BadHostAccess, NotFinite, FailedCall, Answer>;

}  // namespace casebook::evidence::facts

namespace casebook::evidence {

/// A struct, so that finding.hpp can name it without all of the above.
struct TraceFacts {
  facts::Event event;
  std::optional<facts::History> history;
};

}  // namespace casebook::evidence
