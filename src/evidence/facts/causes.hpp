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
  stack_overflow,
  not_in_mask,  ///< a lane ran a `_sync` operation whose mask leaves it out
  bad_call,     ///< through a pointer that is no function
  bad_free,
  bad_barrier,  ///< its number or thread count is out of range
};

/// How far one thread is from another.
enum class Distance : std::uint8_t { same_thread, same_warp, same_block, other_block };

enum class SyncKind : std::uint8_t { barrier, partial_barrier, warp_sync, warp_exchange, fence };

}  // namespace casebook::evidence::facts
