#include "simulator/machine/fast_path/ledger.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <limits>

namespace casebook::simulator::fast_path {
namespace {

/// The rules below are written once, for a Stamp and for eight of them.
using Stamps [[gnu::vector_size(octet_size * sizeof(Stamp))]] = Stamp;
using Answers [[gnu::vector_size(sizeof(Stamps))]] = std::int32_t;

template <typename Some>
Some stamps_at(const Stamp* place) {
  Some some;
  std::memcpy(&some, place, sizeof some);
  return some;
}

template <typename Some>
void put_stamps(Stamp* place, Some some) {
  std::memcpy(place, &some, sizeof some);
}

/// Counts the answers that are yes.
class Tally {
 public:
  void add(int answer) { single_ += answer; }
  void add(Answers answers) { by_lane_ -= answers; }
  std::uint64_t total() const {
    std::uint64_t sum = single_;
    for (unsigned lane = 0; lane < octet_size; ++lane) sum += by_lane_[lane];
    return sum;
  }

 private:
  Answers by_lane_{};
  std::uint32_t single_ = 0;
};

/// Which earlier accesses nothing orders before those of the present phase.
struct Unordered {
  Unordered(const Epochs& epochs, Ledger::Owner owner)
      : launch(epochs.launch),
        earlier_blocks(owner == Ledger::Owner::grid ? epochs.block - epochs.launch : 0),
        phase(epochs.phase) {}

  template <typename Some>
  auto is_of_another_block(Some earlier) const {
    return earlier - launch < earlier_blocks;
  }
  template <typename Some>
  auto is_of_another_thread(Some earlier, Some own) const {
    return (earlier >= phase) & (earlier != own);
  }
  template <typename Some>
  auto holds(Some earlier, Some own) const {
    return is_of_another_block(earlier) | is_of_another_thread(earlier, own);
  }

  Stamp launch;
  Stamp earlier_blocks;  ///< how many stamps they have; none of them touched a block's own memory
  Stamp phase;
};

}  // namespace

void Epochs::begin_phase(unsigned threads) {
  give_up_unless(next < std::numeric_limits<Stamp>::max() - threads);
  phase = next;
  next += threads + 1;
}

Ledger::Ledger(const Layout& layout, const Epochs& epochs, Sheets& sheets)
    : layout_(layout),
      epochs_(epochs),
      sheets_(sheets),
      skew_(layout.base % (1U << layout.cell_shift)),
      cell_count_(((skew_ + layout.size - 1) >> layout.cell_shift) + 1) {}

Ledger::Uses& Ledger::uses() {
  const Stamp since = layout_.owner == Owner::grid ? epochs_.launch : epochs_.phase;
  if (uses_.since != since) uses_ = {since};
  if (counted_block_ != epochs_.block) cells_written_ = 0;
  counted_block_ = epochs_.block;
  return uses_;
}

Stamp* Ledger::cells(Stamp*& stamps) {
  if (stamps == nullptr)
    stamps = reinterpret_cast<Stamp*>(sheets_.lend(cell_count_ * sizeof(Stamp)));
  return stamps;
}

/// Calls `visit(cell, own)` with one cell and its thread's stamp, or with the first of eight cells
/// and theirs. A read that is narrower than a cell counts as one of all of it.
template <typename Visit>
[[gnu::always_inline]] inline void Ledger::visit_cells(const Reach& reach, Visit visit) const {
  const unsigned shift = layout_.cell_shift;
  const std::uint64_t skew = skew_;
  const Stamp phase = epochs_.phase;
  const Stamps places{0, 1, 2, 3, 4, 5, 6, 7};
  const std::uint32_t cells_each = reach.size >> shift;
  const auto visit_one = [&](unsigned thread, std::uint64_t offset) {
    visit((offset + skew) >> shift, phase + thread);
  };
  if (cells_each == 1) {
    return reach.visit(
        [&](unsigned thread, std::uint64_t offset) {
          visit((offset + skew) >> shift, places + (phase + thread));
        },
        visit_one);
  }
  const int cells_shift = std::countr_zero(cells_each);
  reach.visit(
      [&](unsigned thread, std::uint64_t offset) {
        for (unsigned lane = 0; cells_each == 0 && lane < octet_size; ++lane)
          visit_one(thread + lane, offset + lane * reach.size);
        for (Stamp cell = 0; cell < cells_each * octet_size; cell += octet_size)
          visit(((offset + skew) >> shift) + cell,
                ((places + cell) >> cells_shift) + (phase + thread));
      },
      [&](unsigned thread, std::uint64_t offset) {
        for (std::uint64_t cell = 0; cell < std::max(cells_each, 1U); ++cell)
          visit_one(thread, offset + (cell << shift));
      });
}

void Ledger::require_no_clash(const Reach& reach, const Stamp* stamps) const {
  const Unordered unordered(epochs_, layout_.owner);
  Tally clashes;
  visit_cells(reach, [&]<typename Some>(std::uint64_t cell, Some own) {
    clashes.add(unordered.holds(stamps_at<Some>(stamps + cell), own));
  });
  give_up_unless(clashes.total() == 0);
}

/// Returns whether the block has written every cell.
bool Ledger::check_writes_before(const Reach& reach) {
  const bool is_shared = layout_.owner == Owner::block;
  if (!uses_.is_written && (!is_shared || cells_written_ == cell_count_)) return is_shared;
  const Stamp* const writes = cells(writes_);
  const Unordered unordered(epochs_, layout_.owner);
  const Stamp block = epochs_.block;
  Tally clashes;
  Tally unwritten;
  if (uses_.is_written) {
    visit_cells(reach, [&]<typename Some>(std::uint64_t cell, Some own) {
      const auto earlier = stamps_at<Some>(writes + cell);
      clashes.add(unordered.holds(earlier, own));
      unwritten.add(earlier < block);
    });
  } else {
    visit_cells(reach, [&]<typename Some>(std::uint64_t cell, Some) {
      unwritten.add(stamps_at<Some>(writes + cell) < block);
    });
  }
  const bool all_are_written = unwritten.total() == 0;
  give_up_unless(clashes.total() == 0 && (all_are_written || !is_shared));
  return all_are_written;
}

/// A cell keeps the stamp that most writers would clash with.
void Ledger::stamp_reads(const Reach& reach) {
  Stamp* const reads = cells(reads_);
  const Unordered unordered(epochs_, layout_.owner);
  const Stamp several = epochs_.several_threads();
  visit_cells(reach, [&]<typename Some>(std::uint64_t cell, Some own) {
    const auto earlier = stamps_at<Some>(reads + cell);
    const Some latest = unordered.is_of_another_thread(earlier, own) ? Some{} + several : own;
    put_stamps<Some>(reads + cell, unordered.is_of_another_block(earlier) ? earlier : latest);
  });
}

bool Ledger::read(const Reach& reach, bool stamps) {
  Uses& known = uses();
  give_up_unless(!known.is_updated);
  (stamps ? known.has_stamped_reads : known.has_unstamped_reads) = true;
  if (stamps) stamp_reads(reach);
  return check_writes_before(reach);
}

bool Ledger::write(const Reach& reach) {
  Uses& known = uses();
  give_up_unless(!known.is_updated);
  if (known.has_unstamped_reads) return false;
  if (known.has_stamped_reads) require_no_clash(reach, reads_);
  known.is_written = true;

  Stamp* const writes = cells(writes_);
  const Unordered unordered(epochs_, layout_.owner);
  const Stamp block = epochs_.block;
  Tally clashes;
  Tally fresh;
  visit_cells(reach, [&]<typename Some>(std::uint64_t cell, Some own) {
    const auto earlier = stamps_at<Some>(writes + cell);
    clashes.add(unordered.holds(earlier, own));
    fresh.add(earlier < block);
    put_stamps(writes + cell, own);
  });
  give_up_unless(clashes.total() == 0);
  cells_written_ += fresh.total();
  return true;
}

void Ledger::update(const Reach& reach) {
  Uses& known = uses();
  give_up_unless(!known.is_written && !known.has_stamped_reads && !known.has_unstamped_reads);
  known.is_updated = true;
  check_writes_before(reach);
}

}  // namespace casebook::simulator::fast_path
