#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <memory>
#include <vector>

#include "simulator/machine/launch.hpp"
#include "simulator/machine/lazy_pages.hpp"
#include "simulator/machine/warp.hpp"

namespace casebook::simulator {

class CopyQueue;
class Machine;
struct Mbarriers;

/// Lanes that came to a barrier together.
struct Arrival {
  Warp* warp = nullptr;
  Strand strand;
};

/// A shared variable as one block has it.
struct alignas(32) SharedRegion {
  std::uint64_t base = 0;  ///< its address in the shared space
  std::uint64_t size = 0;
  std::uint64_t storage_offset = 0;
};

/// A resident thread block. The object is reused for one block of the grid after another.
class Block {
 public:
  /// Offsets into a block's shared storage are below this.
  static constexpr std::uint64_t shared_capacity = 512 * 1024;
  static constexpr unsigned barrier_count = 16;
  static constexpr std::uint64_t steps_per_warp_turn = 4096;

  Block(Machine& machine, const Launch& launch, unsigned seat);
  Block(const Block&) = delete;
  Block& operator=(const Block&) = delete;
  ~Block();

  Machine& machine() const { return machine_; }
  const Launch& launch() const { return launch_; }
  Index3 index() const { return index_; }
  /// Blocks run one after another in seat 0. More seats fill while those in them wait or pause.
  unsigned seat() const { return seat_; }
  unsigned thread_count() const;
  const std::deque<Warp>& warps() const { return warps_; }
  std::deque<Warp>& warps() { return warps_; }
  bool has_ended() const;

  /// The variable whose slot holds a shared address; null if there is none.
  const SharedRegion* shared_region(std::uint64_t address) {
    const std::uint64_t slot = address / address_space::shared_slot_size;
    const bool is_placed = slot < shared_regions_.size() && shared_regions_[slot].base != 0;
    return is_placed ? &shared_regions_[slot] : place_shared(slot);
  }
  std::byte* shared_storage() const { return shared_storage_.data(); }
  CopyQueue& copies() { return *copies_; }
  Mbarriers& mbarriers() { return *mbarriers_; }

  void start(Index3 index);
  struct Round {
    std::uint64_t steps = 0;
    bool paused = false;  ///< a warp lets other blocks come before its next access
    bool polled = false;  ///< a warp that is still alive may be waiting for another thread

    bool all_threads_wait() const { return steps == 0 && !paused; }
  };
  /// Gives each warp a turn.
  Round run_round();
  /// Gives each warp a lap, but for those whose bit is set.
  Round run_laps(const Lap& lap, std::uint32_t held_warps);
  /// For each barrier that has arrivals: its number, then the lanes of each warp that have come.
  std::vector<LaneMask> arrived_lanes() const;

  /// `expected` is the instruction's thread count, or 0 for the whole block.
  void arrive(unsigned barrier, unsigned expected, const Arrival& arrival);

 private:
  struct Barrier {
    unsigned expected = 0;
    std::vector<Arrival> arrivals;
  };

  static Lanes<LaneMask> arrived_by_warp(const Barrier& barrier);
  const SharedRegion* place_shared(std::uint64_t slot);
  void release_complete_barriers();
  bool is_complete(const Barrier& barrier) const;
  void release(unsigned number);

  Machine& machine_;
  const Launch& launch_;
  unsigned seat_;
  Index3 index_{};
  bool has_paused_ = false;
  std::deque<Warp> warps_;
  std::array<Barrier, barrier_count> barriers_;
  LazyPages shared_storage_{shared_capacity};
  std::uint64_t shared_bytes_used_ = 0;
  std::vector<SharedRegion> shared_regions_;
  std::unique_ptr<CopyQueue> copies_;
  std::unique_ptr<Mbarriers> mbarriers_;
};

}  // namespace casebook::simulator
