#pragma once

#include <cstdint>
#include <vector>

#include "simulator/checks/races/history_pages.hpp"
#include "simulator/checks/races/read_log.hpp"
#include "simulator/checks/races/stamp.hpp"

namespace casebook::simulator::races {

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
  /// What is left to enter of a warp's access.
  struct Touch {
    const Lanes<std::uint64_t>& offsets;
    LaneMask lanes;
    unsigned shift;  ///< of each lane's size
    bool contiguous;
    const Horizon& horizon;
  };

  template <Effect effect>
  void enter(Touch& touch, std::vector<Suspect>& suspects);
  // Each of these three short cuts enters lanes in order for as long as it finds no suspect, and
  // takes them out of the touch.
  template <Effect effect>
  void enter_unshared(Touch& touch);
  template <Effect effect>
  void enter_octets(Touch& touch);
  template <Effect effect>
  void enter_among_peers(Touch& touch);
  template <Effect effect>
  void enter_each_lane(const Touch& touch, std::vector<Suspect>& suspects);

  /// Whether the page has, or could be given, cells of that form and size for the effect.
  template <Effect effect>
  bool fits(HistoryPage& page, HistoryPage::Form form, unsigned cell_shift) const;
  template <Effect effect>
  void make_cells(HistoryPage& page) const;
  bool has_had(const HistoryPage& page, Effect effect) const {
    return page.entered_since[static_cast<std::size_t>(effect)] == oldest_;
  }
  static constexpr unsigned bit_of(Effect effect) { return 1U << static_cast<unsigned>(effect); }
  bool is_past(Stamp earlier, const Horizon& horizon, unsigned lane) const {
    return earlier.time() < oldest_ || horizon.follows(earlier, lane);
  }
  void keep(StampPair& pair, const Horizon& horizon, unsigned lane) const;
  void expand_log(std::vector<Suspect>& suspects);

  std::uint64_t size_;
  Time oldest_ = 1;
  unsigned effects_ = 0;  ///< a bit for each that has been entered since then
  bool is_logging_ = true;
  ReadLog log_;
  HistoryPages pages_;
};

}  // namespace casebook::simulator::races
