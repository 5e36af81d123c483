#include "simulator/checks/races/access_history.hpp"

#include <algorithm>
#include <bit>

namespace casebook::simulator::races {
namespace {

using PageForm = HistoryPage::Form;

constexpr LaneMask octet_mask = 0xff;

std::uint64_t cell_at(std::uint64_t offset, unsigned cell_shift) {
  return offset % HistoryPage::size >> cell_shift;
}

bool starts_an_octet(const Lanes<std::uint64_t>& offsets, LaneMask lanes, unsigned lane,
                     unsigned shift) {
  const std::uint64_t first = offsets[lane];
  if (lane % octet_lanes != 0 || (lanes >> lane & octet_mask) != octet_mask) return false;
  std::uint64_t strays = first % (std::uint64_t{octet_lanes} << shift);
  for (std::uint64_t later = 0; later < octet_lanes; ++later)
    strays |= (offsets[lane + later] - first) ^ later << shift;
  return strays == 0;
}

/// Cells that hold `step` lanes each, in order. Enters nothing if another thread has been at one.
template <Effect effect, unsigned step>
bool enter_row(Stamp* writes, StampPair* reads, const Horizon& horizon, Time oldest) {
  constexpr unsigned cells = warp_size / step;
  const Stamp stamp = horizon.stamp;
  const auto is_foreign = [oldest, began = horizon.block_began, stamp](Stamp earlier,
                                                                       unsigned cell) {
    return static_cast<unsigned>(earlier.time() >= oldest) &
           (static_cast<unsigned>(earlier.time() < began) |
            static_cast<unsigned>(earlier.thread() != stamp.thread() + cell * step));
  };
  unsigned foreign = 0;
  if (writes != nullptr) {
    for (unsigned cell = 0; cell < cells; ++cell) foreign |= is_foreign(writes[cell], cell);
  }
  if (reads != nullptr) {
    for (unsigned cell = 0; cell < cells; ++cell)
      foreign |= is_foreign(reads[cell][0], cell) | is_foreign(reads[cell][1], cell);
  }
  if (foreign != 0) return false;
  for (unsigned cell = 0; cell < cells; ++cell)
    (effect == Effect::write ? writes[cell] : reads[cell][0]) = stamp.with_lane(cell * step);
  return true;
}

}  // namespace

void AccessHistory::restart(Time now) {
  oldest_ = now;
  effects_ = 0;
  is_logging_ = true;
  log_.clear();
}

template <Effect effect>
[[gnu::noinline]] void AccessHistory::make_cells(HistoryPage& page) const {
  page.cells<effect>().resize(((std::min(HistoryPage::size, size_) - 1) >> page.cell_shift) + 1);
}

template <Effect effect>
inline bool AccessHistory::fits(HistoryPage& page, PageForm form, unsigned cell_shift) const {
  if (page.form != form || page.cell_shift != cell_shift) {
    if (page.form != PageForm::blank) return false;
    page.form = form;
    page.cell_shift = cell_shift;
  }
  if (page.cells<effect>().empty()) make_cells<effect>(page);
  page.entered_since[static_cast<std::size_t>(effect)] = oldest_;
  return true;
}

inline void AccessHistory::keep(StampPair& pair, const Horizon& horizon, unsigned lane) const {
  const Stamp stamp = horizon.stamp.with_lane(lane);
  if (is_past(pair[0], horizon, lane)) {
    pair[0] = stamp;
    return;
  }
  const Distance first = horizon.distance_to(pair[0], lane);
  const bool is_nearer = first != Distance::other_block && !is_past(pair[1], horizon, lane) &&
                         first < horizon.distance_to(pair[1], lane);
  pair[is_nearer ? 0 : 1] = stamp;
}

/// The usual case: the lanes lie side by side, and any earlier access to a cell is their own.
template <Effect effect>
inline void AccessHistory::enter_unshared(Touch& touch) {
  const std::uint64_t first = touch.offsets[0];
  if (first % HistoryPage::size + (warp_size << touch.shift) > HistoryPage::size) return;
  HistoryPage& page = pages_[first / HistoryPage::size];
  const bool by_octets = first % (std::uint64_t{octet_lanes} << touch.shift) == 0 &&
                         fits<effect>(page, PageForm::octets, touch.shift + octet_shift);
  if (!by_octets && !fits<effect>(page, PageForm::lanes, touch.shift)) return;
  if (!page.atomic_writes.empty() || !page.block_atomic_writes.empty()) return;

  const std::uint64_t cell = cell_at(first, page.cell_shift);
  Stamp* const writes = has_had(page, Effect::write) ? &page.writes[cell] : nullptr;
  StampPair* const reads = has_had(page, Effect::read) ? &page.reads[cell] : nullptr;
  if (by_octets ? enter_row<effect, octet_lanes>(writes, reads, touch.horizon, oldest_)
                : enter_row<effect, 1>(writes, reads, touch.horizon, oldest_)) {
    touch.lanes = 0;
  }
}

/// What holds for the first lanes of two octets holds for each later pair of their lanes.
template <Effect effect>
inline void AccessHistory::enter_octets(Touch& touch) {
  while (touch.lanes != 0) {
    const unsigned lane = first_lane(touch.lanes);
    const std::uint64_t offset = touch.offsets[lane];
    HistoryPage& page = pages_[offset / HistoryPage::size];
    if (page.form == PageForm::lanes ||
        !starts_an_octet(touch.offsets, touch.lanes, lane, touch.shift) ||
        !fits<effect>(page, PageForm::octets, touch.shift + octet_shift)) {
      return;
    }
    const std::uint64_t cell = cell_at(offset, page.cell_shift);
    const auto is_covered = [&](Stamp earlier) { return is_past(earlier, touch.horizon, lane); };
    if (!page.writes.empty() && !is_covered(page.writes[cell])) return;
    if constexpr (effect == Effect::write) {
      if (!page.reads.empty() && !std::ranges::all_of(page.reads[cell], is_covered)) return;
      page.writes[cell] = touch.horizon.stamp.with_lane(lane);
    } else {
      keep(page.reads[cell], touch.horizon, lane);
    }
    touch.lanes &= ~(octet_mask << lane);
  }
}

/// For an object that has had no other effect, as in a scatter or a histogram.
template <Effect effect>
inline void AccessHistory::enter_among_peers(Touch& touch) {
  const Horizon horizon = touch.horizon;
  const std::uint64_t* const offsets = touch.offsets.data();
  const unsigned shift = touch.shift;
  LaneMask lanes = touch.lanes;
  std::uint64_t number = ~std::uint64_t{0};
  decltype(HistoryPage().cells<effect>().data()) cells = nullptr;
  for (; lanes != 0; lanes &= lanes - 1) {
    const unsigned lane = first_lane(lanes);
    const std::uint64_t offset = offsets[lane];
    if (offset / HistoryPage::size != number) {
      number = offset / HistoryPage::size;
      HistoryPage& page = pages_[number];
      if (!fits<effect>(page, PageForm::lanes, shift)) break;
      cells = page.cells<effect>().data();
    }
    auto& cell = cells[cell_at(offset, shift)];
    if constexpr (effect == Effect::write) {
      if (!is_past(cell, horizon, lane)) break;
      cell = horizon.stamp.with_lane(lane);
    } else {
      keep(cell, horizon, lane);
    }
  }
  touch.lanes = lanes;
}

template <Effect effect>
[[gnu::noinline]] void AccessHistory::enter_each_lane(const Touch& touch,
                                                      std::vector<Suspect>& suspects) {
  const Horizon horizon = touch.horizon;
  const Lanes<std::uint64_t>& offsets = touch.offsets;
  for (LaneMask lanes = touch.lanes; lanes != 0;) {
    const std::uint64_t number = offsets[first_lane(lanes)] / HistoryPage::size;
    HistoryPage& page = pages_[number];
    if (page.form != PageForm::lanes || page.cell_shift > touch.shift) page.refine(touch.shift);
    if (page.cells<effect>().empty()) make_cells<effect>(page);
    page.entered_since[static_cast<std::size_t>(effect)] = oldest_;
    const unsigned shift = page.cell_shift;
    const std::uint32_t cells_each = 1U << (touch.shift - shift);
    const bool meets_writes = has_had(page, Effect::write);
    const bool meets_reads = effect != Effect::read && has_had(page, Effect::read);
    const bool meets_atomics =
        effect != Effect::atomic_write && has_had(page, Effect::atomic_write);
    const bool meets_block_atomics = has_had(page, Effect::block_atomic_write);

    for (; lanes != 0 && offsets[first_lane(lanes)] / HistoryPage::size == number;
         lanes &= lanes - 1) {
      const unsigned lane = first_lane(lanes);
      const std::uint64_t first_cell = cell_at(offsets[lane], shift);
      for (std::uint64_t cell = first_cell; cell < first_cell + cells_each; ++cell) {
        const auto examine = [&](Stamp earlier) {
          if (is_past(earlier, horizon, lane)) return;
          suspects.push_back(
              {earlier, lane, 1U << shift, number * HistoryPage::size + (cell << shift)});
        };
        if (meets_reads) std::for_each(page.reads[cell].begin(), page.reads[cell].end(), examine);
        if (meets_writes) examine(page.writes[cell]);
        const auto examine_atomics = [&](const StampPair& pair) {
          for (const Stamp earlier : pair) {
            if (effect < Effect::atomic_write ||
                horizon.distance_to(earlier, lane) == Distance::other_block) {
              examine(earlier);
            }
          }
        };
        if (meets_atomics) examine_atomics(page.atomic_writes[cell]);
        if (meets_block_atomics) examine_atomics(page.block_atomic_writes[cell]);
        if constexpr (effect == Effect::write) {
          page.writes[cell] = horizon.stamp.with_lane(lane);
        } else {
          keep(page.cells<effect>()[cell], horizon, lane);
        }
      }
    }
  }
}

template <Effect effect>
[[gnu::noinline]] void AccessHistory::enter(Touch& touch, std::vector<Suspect>& suspects) {
  effects_ |= bit_of(effect);
  if constexpr (effect == Effect::read || effect == Effect::write) {
    if (touch.contiguous) enter_unshared<effect>(touch);
    enter_octets<effect>(touch);
  }
  if (touch.lanes == 0) return;
  if (effect != Effect::block_atomic_write && effects_ == bit_of(effect))
    enter_among_peers<effect>(touch);
  if (touch.lanes != 0) enter_each_lane<effect>(touch, suspects);
}

[[gnu::noinline]] void AccessHistory::expand_log(std::vector<Suspect>& suspects) {
  is_logging_ = false;
  for (const ReadLog::Run& run : log_.runs()) {
    const auto shift = static_cast<unsigned>(std::countr_zero(run.size));
    for (std::uint64_t repetition = 0; repetition < run.count; ++repetition) {
      const Lanes<std::uint64_t> offsets = log_.offsets(run, repetition);
      Touch touch{offsets, run.lanes, shift, run.is_contiguous(), run.horizon};
      enter<Effect::read>(touch, suspects);
    }
  }
  log_.clear();
}

void AccessHistory::record(const MemoryAccess& access, Effect effect, const Horizon& horizon,
                           std::vector<Suspect>& suspects) {
  // Past this, the cells are the smaller form.
  constexpr std::uint64_t log_allowance = 32 << 20;
  if (is_logging_) {
    if (effect == Effect::read && log_.bytes() < log_allowance + size_) {
      return log_.add(access, horizon);
    }
    expand_log(suspects);
  }
  Touch touch{access.offsets, access.lanes, static_cast<unsigned>(std::countr_zero(access.size)),
              access.contiguous, horizon};
  switch (effect) {
    case Effect::read:
      return enter<Effect::read>(touch, suspects);
    case Effect::write:
      return enter<Effect::write>(touch, suspects);
    case Effect::atomic_write:
      return enter<Effect::atomic_write>(touch, suspects);
    case Effect::block_atomic_write:
      return enter<Effect::block_atomic_write>(touch, suspects);
  }
}

}  // namespace casebook::simulator::races
