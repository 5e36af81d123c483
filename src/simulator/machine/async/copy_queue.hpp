#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <memory>
#include <vector>

#include "simulator/machine/observer.hpp"

namespace casebook::simulator {

/// What some lanes of a warp ask for with one `cp.async`, from one allocation to one variable.
struct AsyncCopy {
  static constexpr std::size_t largest = 16;

  const Warp* warp = nullptr;
  const Function* function = nullptr;
  const Instruction* instruction = nullptr;
  LaneMask lanes = 0;                  ///< those whose bytes have not landed
  std::uint32_t size = 0;              ///< of each lane's destination: 4, 8 or 16
  std::uint64_t base = 0;              ///< plus an offset gives the shared address
  Lanes<std::uint64_t> offsets{};      ///< into the block's shared storage
  const Allocation* source = nullptr;  ///< null if no lane reads anything
  Lanes<std::uint64_t> source_offsets{};
  Lanes<std::uint8_t> source_sizes{};  ///< zeros fill the rest of the destination

  // Set as it starts.
  std::uint32_t slot = 0;         ///< small, and its own among the block's copies in flight
  std::uint64_t serial = 0;       ///< counts the block's copies
  Lanes<std::uint32_t> groups{};  ///< how many each lane had committed before

  /// What the lane's destination would get if it landed now.
  std::array<std::byte, largest> bytes(unsigned lane) const;
  /// What those of its lanes do to shared memory.
  MemoryAccess write(LaneMask some) const;
  /// Whether each of its offsets or source offsets is `size` after the one before.
  bool is_contiguous(const Lanes<std::uint64_t>& places) const;
};

/// Bytes are about to land. The copy's own warp need not be running, nor even alive.
struct CopyLanding {
  const AsyncCopy& copy;
  LaneMask lanes;
  const Warp& waiter;  ///< its running instruction is what needs them
  bool ends_a_phase;   ///< of an mbarrier; else the lanes have waited for their own groups
};

/// A block's copies in flight. None lands before something waits for it.
class CopyQueue {
 public:
  /// For the next block. What has not landed by then never does.
  void clear();

  void start(const AsyncCopy& copy);
  void commit(const Warp& warp, LaneMask lanes);
  /// Lands all of each lane's groups but the newest `allowed`.
  void wait(const Warp& warp, LaneMask lanes, std::uint32_t allowed);
  /// Lands what the lanes started before the copy with that serial, committed or not.
  void land_for_phase(const Warp& warp, LaneMask lanes, std::uint64_t serial, const Warp& waiter);
  std::uint64_t next_serial() const { return next_serial_; }

 private:
  struct OfWarp {
    std::deque<AsyncCopy*> in_flight;  ///< oldest first
    Lanes<std::uint32_t> groups{};
  };

  OfWarp& of(const Warp& warp);
  void land(AsyncCopy& copy, LaneMask lanes, const Warp& waiter, bool ends_a_phase);
  /// Frees the slots of those among the first `count` that have landed whole.
  void retire(OfWarp& queue, std::size_t count);

  std::vector<OfWarp> warps_;
  std::vector<std::unique_ptr<AsyncCopy>> slots_;
  std::vector<AsyncCopy*> free_;
  std::uint64_t next_serial_ = 0;
};

}  // namespace casebook::simulator
