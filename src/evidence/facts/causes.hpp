#pragma once

#include <cstdint>

// The kinds of event that the simulator tells apart, and its log names.
namespace casebook::evidence::facts {

/// Why an access cannot be made.
enum class AccessFault : std::uint8_t { outside, misaligned, released, dead_frame, read_only };

/// Why lanes end the launch.
enum class AbortCause : std::uint8_t {
  assertion,
  trap,
  stack_overflow,  ///< `value` bytes are needed, and the stack has `other`
  not_in_mask,     ///< a lane ran a `_sync` operation whose mask leaves it out
  bad_call,        ///< through a pointer that is no function
  bad_free,
  copy_source_size,  ///< a cp.async of `other` bytes is told to read `value`
  mbarrier_not_shared,
  mbarrier_unset,
  mbarrier_invalidated,
  mbarrier_overwritten,
  mbarrier_count,    ///< `value` is out of range
  mbarrier_overrun,  ///< `value` arrivals are too many for a phase that lacks `other`
  bad_barrier,       ///< its number or thread count is out of range
  /// A matrix instruction lacks the lanes `value`, which are gone, and `other`, which wait
  /// elsewhere.
  partial_warp,
  // Of a wmma load or store. These lanes pass `value`, and another passes `other`.
  tile_pointers_differ,
  tile_strides_differ,
  // Likewise. `value` is no multiple of `other` bytes.
  tile_pointer_misaligned,
  tile_stride_misaligned,
  tile_in_local_memory,
};

/// What a value that is not defined goes on to decide.
enum class UseKind : std::uint8_t { branch, address, result, argument };

/// How far one thread is from another.
enum class Distance : std::uint8_t { same_thread, same_warp, same_block, other_block };

/// What two racing accesses lack.
enum class RaceCause : std::uint8_t {
  unordered,
  only_volatile,  ///< as `unordered`, and one of them is `volatile`
  access_scope,   ///< one is atomic within its block alone, and the other is of another block
  no_fence,       ///< a flag lies between them, and its writer passed no fence first
  fence_scope,    ///< its writer's fence was of block scope, and its reader is of another block
};

enum class SyncKind : std::uint8_t {
  barrier,
  partial_barrier,
  warp_sync,
  warp_exchange,
  fence,
  phase_wait
};

/// How far an asynchronous copy has come.
enum class CopyStage : std::uint8_t {
  starting,
  uncommitted,
  committed,
  tracked,  ///< by an mbarrier
  waited_for,
  landed_with_phase,
};

}  // namespace casebook::evidence::facts
