#include "simulator/checks/races/access_history.hpp"

#include <algorithm>
#include <bit>

namespace casebook::simulator::races {
namespace {

template <typename Cell>
void split_cells(std::vector<Cell>& cells, unsigned halvings) {
  std::vector<Cell> finer(cells.size() << halvings);
  for (std::size_t cell = 0; cell < finer.size(); ++cell) finer[cell] = cells[cell >> halvings];
  cells = std::move(finer);
}

}  // namespace

void AccessHistory::Page::refine(unsigned shift) {
  split_cells(writes, cell_shift - shift);
  split_cells(reads, cell_shift - shift);
  split_cells(atomic_writes, cell_shift - shift);
  split_cells(block_atomic_writes, cell_shift - shift);
  cell_shift = shift;
}

void AccessHistory::restart(Time now) {
  oldest_ = now;
  is_logging_ = true;
  log_.clear();
}

AccessHistory::Page& AccessHistory::page_for(std::uint64_t number, std::uint32_t access_size,
                                             Effect effect) {
  // A scatter changes its page with every lane.
  Recent& recent = recent_pages_[number % recent_pages_.size()];
  if (recent.page == nullptr || recent.number != number) recent = {number, &pages_[number]};
  Page& page = *recent.page;
  const auto shift = static_cast<unsigned>(std::countr_zero(access_size));
  if (shift < page.cell_shift) page.refine(shift);
  const auto make = [&](auto& cells) {
    if (cells.empty()) cells.resize(((std::min(page_size, size_) - 1) >> page.cell_shift) + 1);
  };
  if (effect == Effect::write) {
    make(page.writes);
  } else {
    make(page.pairs(effect));
  }
  return page;
}

inline void AccessHistory::keep(Pair& pair, const Horizon& horizon, unsigned lane) const {
  const auto is_superseded = [&](Stamp kept) {
    return kept.time() < oldest_ || horizon.follows(kept, lane);
  };
  const Stamp stamp = horizon.stamp.with_lane(lane);
  if (is_superseded(pair[0])) {
    pair[0] = stamp;
  } else if (is_superseded(pair[1])) {
    pair[1] = stamp;
  } else {
    pair[horizon.distance_to(pair[0], lane) < horizon.distance_to(pair[1], lane) ? 0 : 1] = stamp;
  }
}

/// The usual case: each lane has a cell, in order, and any earlier access there is its own.
template <Effect effect>
bool AccessHistory::enter_unshared(const MemoryAccess& access, const Horizon& horizon) {
  const std::uint64_t first = access.offsets[0] % page_size;
  if (!access.contiguous || first + warp_size * access.size > page_size) return false;
  Page& page = page_for(access.offsets[0] / page_size, access.size, effect);
  if (access.size != 1U << page.cell_shift) return false;
  if (!page.atomic_writes.empty() || !page.block_atomic_writes.empty()) return false;

  const std::uint64_t cell = first >> page.cell_shift;
  const Stamp stamp = horizon.stamp;
  const auto is_foreign = [oldest = oldest_, began = horizon.block_began, stamp](Stamp earlier,
                                                                                 unsigned lane) {
    return static_cast<unsigned>(earlier.time() >= oldest) &
           (static_cast<unsigned>(earlier.time() < began) |
            static_cast<unsigned>(earlier.thread() != stamp.thread() + lane));
  };
  Stamp* const writes = page.writes.empty() ? nullptr : &page.writes[cell];
  Pair* const reads = page.reads.empty() ? nullptr : &page.reads[cell];
  unsigned foreign = 0;
  if (writes != nullptr) {
    for (unsigned lane = 0; lane < warp_size; ++lane) foreign |= is_foreign(writes[lane], lane);
  }
  if (reads != nullptr) {
    for (unsigned lane = 0; lane < warp_size; ++lane) {
      foreign |= is_foreign(reads[lane][0], lane) | is_foreign(reads[lane][1], lane);
    }
  }
  if (foreign != 0) return false;
  for (unsigned lane = 0; lane < warp_size; ++lane) {
    (effect == Effect::write ? writes[lane] : reads[lane][0]) = stamp.with_lane(lane);
  }
  return true;
}

template <Effect effect>
void AccessHistory::enter(const Lanes<std::uint64_t>& offsets, LaneMask lanes, std::uint32_t size,
                          const Horizon horizon, std::vector<Suspect>& suspects) {
  while (lanes != 0) {
    const std::uint64_t number = offsets[first_lane(lanes)] / page_size;
    Page& page = page_for(number, size, effect);
    const unsigned shift = page.cell_shift;
    const std::uint32_t cells_each = size >> shift;
    const bool meets_writes = !page.writes.empty();
    const bool meets_reads = effect != Effect::read && !page.reads.empty();
    const bool meets_atomics = effect != Effect::atomic_write && !page.atomic_writes.empty();
    const bool meets_block_atomics = !page.block_atomic_writes.empty();

    for (; lanes != 0 && offsets[first_lane(lanes)] / page_size == number; lanes &= lanes - 1) {
      const unsigned lane = first_lane(lanes);
      const std::uint64_t first_cell = offsets[lane] % page_size >> shift;
      for (std::uint64_t cell = first_cell; cell < first_cell + cells_each; ++cell) {
        const auto examine = [&](Stamp earlier) {
          if (earlier.time() < oldest_ || horizon.follows(earlier, lane)) return;
          suspects.push_back({earlier, lane, 1U << shift, number * page_size + (cell << shift)});
        };
        if (meets_reads) std::for_each(page.reads[cell].begin(), page.reads[cell].end(), examine);
        if (meets_writes) examine(page.writes[cell]);
        const auto examine_atomics = [&](const Pair& pair) {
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
          keep(page.pairs(effect)[cell], horizon, lane);
        }
      }
    }
  }
}

void AccessHistory::expand_log(std::vector<Suspect>& suspects) {
  is_logging_ = false;
  for (const ReadLog::Run& run : log_.runs()) {
    for (std::uint64_t repetition = 0; repetition < run.count; ++repetition) {
      enter<Effect::read>(log_.offsets(run, repetition), run.lanes, run.size, run.horizon,
                          suspects);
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
  switch (effect) {
    case Effect::read:
      if (enter_unshared<Effect::read>(access, horizon)) return;
      return enter<Effect::read>(access.offsets, access.lanes, access.size, horizon, suspects);
    case Effect::write:
      if (enter_unshared<Effect::write>(access, horizon)) return;
      return enter<Effect::write>(access.offsets, access.lanes, access.size, horizon, suspects);
    case Effect::atomic_write:
      return enter<Effect::atomic_write>(access.offsets, access.lanes, access.size, horizon,
                                         suspects);
    case Effect::block_atomic_write:
      return enter<Effect::block_atomic_write>(access.offsets, access.lanes, access.size, horizon,
                                               suspects);
  }
}

}  // namespace casebook::simulator::races
