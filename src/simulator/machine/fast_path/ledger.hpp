#pragma once

#include <cstdint>

#include "simulator/machine/fast_path/reach.hpp"
#include "simulator/machine/fast_path/sheets.hpp"

namespace casebook::simulator::fast_path {

/// Names one thread between two barriers of its block. Stamps only grow, also from one launch to
/// the next, so an old one never has to be wiped.
using Stamp = std::uint32_t;

/// The first stamp of the running launch, of its running block, and since that block's last
/// barrier.
struct Epochs {
  Stamp launch = 1;
  Stamp block = 1;
  Stamp phase = 1;
  Stamp next = 1;

  /// A phase has a stamp for each thread, and then this one.
  Stamp several_threads() const { return next - 1; }
  void begin_phase(unsigned threads);
};

/// Shows that no two threads race on one object, and that they read no shared memory unwritten. It
/// knows of no order but that of a block's barriers, and gives up where it cannot show that.
class Ledger {
 public:
  enum class Owner : bool { grid, block };
  struct Layout {
    Owner owner;
    std::uint64_t base;
    std::uint64_t size;
    unsigned cell_shift;  ///< no store is narrower than a cell
  };

  Ledger(const Layout& layout, const Epochs& epochs, Sheets& sheets);

  /// Returns whether it is known that this launch wrote all that is read. Without `stamps`, a later
  /// write cannot be judged.
  bool read(const Reach& reach, bool stamps);
  /// Returns false, and does nothing, if reads that left no stamps could race with it.
  bool write(const Reach& reach);
  /// Atomics race with no other atomic.
  void update(const Reach& reach);

 private:
  /// What has happened to the object that no barrier orders: in a launch, or in a block's phase.
  struct Uses {
    Stamp since = 0;
    bool is_written = false;
    bool is_updated = false;
    bool has_stamped_reads = false;
    bool has_unstamped_reads = false;
  };

  Uses& uses();
  Stamp* cells(Stamp*& stamps);
  template <typename Visit>
  void visit_cells(const Reach& reach, Visit visit) const;
  void require_no_clash(const Reach& reach, const Stamp* stamps) const;
  bool check_writes_before(const Reach& reach);
  void stamp_reads(const Reach& reach);

  Layout layout_;
  const Epochs& epochs_;
  Sheets& sheets_;
  std::uint64_t skew_;  ///< from the start of the first cell to the object's
  std::uint64_t cell_count_;
  Stamp* writes_ = nullptr;
  Stamp* reads_ = nullptr;
  Uses uses_;
  Stamp counted_block_ = 0;
  std::uint64_t cells_written_ = 0;  ///< by that block
};

}  // namespace casebook::simulator::fast_path
