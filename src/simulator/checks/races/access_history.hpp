#pragma once

#include <array>
#include <cstdint>
#include <unordered_map>
#include <vector>

#include "simulator/checks/races/read_log.hpp"
#include "simulator/checks/races/stamp.hpp"

namespace casebook::simulator::races {

/// Atomic writes do not conflict with each other, so they are kept as reads are: several at once.
/// Those of block scope are kept apart, since they conflict with the atomics of other blocks.
enum class Effect : std::uint8_t { read, write, atomic_write, block_atomic_write };

/// An earlier access to the same bytes that the horizon does not cover.
struct Suspect {
  Stamp earlier;
  unsigned lane;
  std::uint32_t size;
  std::uint64_t offset;
};

/// The latest accesses to each byte of an allocation, or of a block's shared memory.
class AccessHistory {
 public:
  explicit AccessHistory(std::uint64_t size) : size_(size) {}

  /// Forgets all that happened before `now`.
  void restart(Time now);
  /// Appends to `suspects`.
  void record(const MemoryAccess& access, Effect effect, const Horizon& horizon,
              std::vector<Suspect>& suspects);

 private:
  static constexpr std::uint64_t page_size = 4096;
  /// Two accesses stand for all that are not ordered with each other: the two furthest apart.
  using Pair = std::array<Stamp, 2>;

  /// A cell is as large as the page's smallest access. Each list is empty until it is needed.
  struct Page {
    unsigned cell_shift = 5;
    std::vector<Stamp> writes;
    std::vector<Pair> reads;
    std::vector<Pair> atomic_writes;
    std::vector<Pair> block_atomic_writes;

    /// For any effect but `write`.
    std::vector<Pair>& pairs(Effect effect) {
      if (effect == Effect::read) return reads;
      return effect == Effect::atomic_write ? atomic_writes : block_atomic_writes;
    }
    void refine(unsigned shift);
  };

  struct Recent {
    std::uint64_t number = 0;
    Page* page = nullptr;
  };

  template <Effect effect>
  bool enter_unshared(const MemoryAccess& access, const Horizon& horizon);
  template <Effect effect>
  void enter(const Lanes<std::uint64_t>& offsets, LaneMask lanes, std::uint32_t size,
             Horizon horizon, std::vector<Suspect>& suspects);
  Page& page_for(std::uint64_t number, std::uint32_t access_size, Effect effect);
  void keep(Pair& pair, const Horizon& horizon, unsigned lane) const;
  void expand_log(std::vector<Suspect>& suspects);

  std::uint64_t size_;
  Time oldest_ = 1;
  bool is_logging_ = true;
  ReadLog log_;
  std::unordered_map<std::uint64_t, Page> pages_;
  std::array<Recent, 16> recent_pages_{};
};

}  // namespace casebook::simulator::races
