// A __syncthreads() that opens although the block's threads have not all come to it: some wait at
// another, or at this one in another round of a loop, or have gone past it and exited.
#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <utility>

#include "simulator/checks/barriers/code_path.hpp"
#include "simulator/checks/barriers/unrolled_rounds.hpp"
#include "simulator/checks/barriers/warp_history.hpp"
#include "simulator/checks/check_factories.hpp"
#include "simulator/checks/crowd.hpp"
#include "simulator/checks/places.hpp"

namespace casebook::simulator {
namespace barriers {
namespace {

using Arrivals = std::span<const Arrival>;

/// From the kernel inwards.
std::vector<int> lines_of(const Strand& strand) {
  std::vector<int> lines;
  for (const evidence::Frame& frame : located_frames(strand))
    lines.insert(lines.begin(), frame.line);
  return lines;
}

const Activation& call_at_depth(const Strand& strand, std::size_t depth) {
  const Activation* call = strand.activation;
  while (call->depth > depth) call = call->caller;
  return *call;
}

std::uint64_t key_of(const CodePath& path, std::uint64_t key = 0) {
  constexpr std::uint64_t odd_multiplier = 0x9e37'79b9'7f4a'7c15;
  for (const CodePlace& place : path)
    key = (key + reinterpret_cast<std::uint64_t>(place.at)) * odd_multiplier;
  return key;
}

class BarrierCheck final : public Observer {
 public:
  explicit BarrierCheck(Findings findings) : findings_(findings) {}

  bool allows_fast_path() const override { return true; }

  void on_block_begin(const Block& block) override {
    if (block.seat() >= seats_.size()) seats_.resize(block.seat() + 1);
    Seat& seat = seats_[block.seat()];
    seat.is_out_of_step = false;
    seat.has_met_across_loops = false;
    seat.warps.resize(block.warps().size());
    for (WarpHistory& history : seat.warps) {
      history.rounds.clear();
      history.writes.clear();
    }
  }

  bool sees_reads_of(evidence::Space) const override { return false; }
  void on_access(const MemoryAccess& access) override {
    if (access.access != evidence::Access::read && access.space != evidence::Space::local)
      history_of(access.warp).writes.note(access.warp, access.lanes);
  }

  void on_loop_round(const Warp& warp, const Loop& loop, LaneMask lanes) override {
    history_of(warp).rounds.count(warp, loop, lanes);
  }

  void on_barrier(const Block& block, Arrivals arrivals) override {
    // Barriers with a thread count are made for a part of the block.
    const auto is_for_all = [](const Arrival& arrival) {
      const BarrierForm form = arrival.strand.at->barrier;
      return !form.has_thread_count && form.mode != BarrierForm::Mode::arrive;
    };
    if (!std::ranges::all_of(arrivals, is_for_all)) return;
    Seat& seat = seats_[block.seat()];
    const auto is_with_first = [&](const Arrival& arrival) {
      return at_same_place(arrival.strand, arrivals.front().strand);
    };
    if (!std::ranges::all_of(arrivals, is_with_first)) {
      seat.is_out_of_step |= check_split(block, arrivals);
      return;
    }
    assign_path(barrier_, arrivals.front().strand);
    if (!seat.is_out_of_step)
      seat.is_out_of_step = check_rounds(block, arrivals) || check_exited(block, arrivals);
    for (WarpHistory& history : seat.warps) history.rounds.clear();
  }

 private:
  struct Seat {
    std::vector<WarpHistory> warps;
    bool is_out_of_step = false;        ///< then its later barriers would only repeat the finding
    bool has_met_across_loops = false;  ///< see Copies::of_two_loops
  };

  WarpHistory& history_of(const Warp& warp) {
    return seats_[warp.block().seat()].warps[warp.index()];
  }

  // Each of the checks says whether it met its fault.

  bool check_split(const Block& block, Arrivals arrivals) {
    std::vector<Crowd> crowds;
    for (const Arrival& arrival : arrivals) join_crowd(crowds, *arrival.warp, arrival.strand);
    // Barriers that are not `.aligned`, as those of cooperative groups, are made for meeting from
    // different places.
    const auto is_aligned = [](const Arrival& each) { return each.strand.at->barrier.is_aligned; };
    if (!std::ranges::all_of(arrivals, is_aligned)) return check_unrolled_rounds(block, crowds);
    // The barrier that comes first in the source is the one that the others skipped.
    std::stable_sort(crowds.begin(), crowds.end(), [](const Crowd& left, const Crowd& right) {
      return lines_of(left.strand) < lines_of(right.strand);
    });
    const evidence::Frames frames = located_frames(crowds[0].strand);
    const std::string other_place = place_key(located_frames(crowds[1].strand));
    if (frames.back().line != 0 && place_key(frames) == other_place) {
      if (seats_[block.seat()].is_out_of_step) return true;
      const bool is_first_behind = crowds[0].strand.at->rank <= crowds[1].strand.at->rank;
      report_rounds(block, crowds[is_first_behind ? 0 : 1], crowds[is_first_behind ? 1 : 0], {});
    } else if (is_news(place_key(frames) + other_place)) {
      facts::SplitBarrier barrier{.block_size = block.thread_count()};
      std::vector<evidence::RelatedPlace> others;
      for (const Crowd& crowd : crowds) {
        barrier.crowds.push_back(crowd.as_facts());
        if (&crowd != &crowds.front()) others.push_back(crowd.as_related());
      }
      report(block, crowds.front(), std::move(others), std::move(barrier));
    }
    return true;
  }

  bool check_unrolled_rounds(const Block& block, std::span<const Crowd> crowds) {
    Seat& seat = seats_[block.seat()];
    if (seat.is_out_of_step) return true;
    std::optional<std::pair<Crowd, Crowd>> uneven;
    for (const Crowd& behind : crowds) {
      for (const Crowd& ahead : crowds) {
        if (&behind == &ahead) continue;
        const Copies copies = copies_at(behind.strand, ahead.strand);
        seat.has_met_across_loops |= copies == Copies::of_two_loops;
        if (copies == Copies::rounds_apart && !uneven) uneven.emplace(behind, ahead);
      }
    }
    if (!uneven || seat.has_met_across_loops) return false;
    report_rounds(block, uneven->first, uneven->second, {});
    return true;
  }

  Copies copies_at(const Strand& earlier, const Strand& later) {
    CodePath first;
    CodePath second;
    assign_path(first, earlier);
    assign_path(second, later);
    const auto [entry, is_new] = copies_judged_.try_emplace(key_of(second, key_of(first)));
    if (is_new) entry->second = compare_copies(first, second);
    return entry->second;
  }

  bool check_rounds(const Block& block, Arrivals arrivals) {
    const auto has_none = [](const WarpHistory& history) { return history.rounds.empty(); };
    if (std::ranges::all_of(seats_[block.seat()].warps, has_none)) return false;
    for (std::size_t depth = 0; depth < barrier_.size(); ++depth) {
      for (const Loop& loop : barrier_[depth].function->loops) {
        if (loop.holds(barrier_[depth].at->rank) && check_loop(block, arrivals, loop, depth))
          return true;
      }
    }
    return false;
  }

  bool check_loop(const Block& block, Arrivals arrivals, const Loop& loop, std::size_t depth) {
    const auto rounds_of = [&](const Arrival& arrival) {
      return history_of(*arrival.warp).rounds.of(loop, call_at_depth(arrival.strand, depth));
    };
    const std::uint32_t first = rounds_of(arrivals[0])[first_lane(arrivals[0].strand.lanes)];
    const auto is_level = [&](const Arrival& arrival) {
      const Lanes<std::uint32_t> rounds = rounds_of(arrival);
      LaneMask uneven = 0;
      for (unsigned lane = 0; lane < warp_size; ++lane)
        uneven |= (rounds[lane] != first ? 1U : 0U) << lane;
      return (uneven & arrival.strand.lanes) == 0;
    };
    if (std::ranges::all_of(arrivals, is_level)) return false;

    std::map<std::uint32_t, std::vector<Crowd>> by_round;
    for (const Arrival& arrival : arrivals) {
      const Lanes<std::uint32_t> rounds = rounds_of(arrival);
      Strand one = arrival.strand;
      for (const unsigned lane : EachLane{arrival.strand.lanes}) {
        one.lanes = lane_bit(lane);
        join_crowd(by_round[rounds[lane]], *arrival.warp, one);
      }
    }
    const auto& [fewest, behind] = *by_round.begin();
    const auto& [most, ahead] = *by_round.rbegin();
    report_rounds(block, behind.front(), ahead.front(), most - fewest);
    return true;
  }

  bool check_exited(const Block& block, Arrivals arrivals) {
    std::optional<evidence::RelatedPlace> first;
    facts::ThreadSet skipping;
    for (const Warp& warp : block.warps()) {
      if (warp.alive() == warp.present()) continue;
      for (const LastWrites::Write& write : history_of(warp).writes.all()) {
        const LaneMask exited = write.lanes & ~warp.alive();
        if (exited == 0 || !is_past_barrier(write.path)) continue;
        if (!first) {
          first = {.thread = warp.thread(first_lane(exited)),
                   .block = block.index(),
                   .frames = frames_of(write.path)};
        }
        skipping.resize(block.warps().size());
        skipping[warp.index()] |= exited;
      }
    }
    if (!first) return false;
    if (!is_news("skipped " + place_key(frames_of(barrier_)))) return true;
    std::vector<Crowd> waiting;
    for (const Arrival& arrival : arrivals) join_crowd(waiting, *arrival.warp, arrival.strand);
    report(block, waiting.front(), {*first},
           facts::SkippedBarrier{waiting.front().as_facts(),
                                 {facts::Crowd::State::running, first->frames, skipping},
                                 bypass_of(barrier_),
                                 block.thread_count()});
    return true;
  }

  bool is_past_barrier(const CodePath& write) {
    const auto [entry, is_new] = writes_judged_.try_emplace(key_of(write, key_of(barrier_)));
    if (is_new) entry->second = shows_skip(write, barrier_);
    return entry->second;
  }

  /// If true, a report must follow.
  bool is_news(const std::string& key) { return reported_.insert(key).second && findings_.admit(); }

  void report_rounds(const Block& block, const Crowd& behind, const Crowd& ahead,
                     std::optional<std::uint32_t> lead) {
    assign_path(barrier_, behind.strand);
    if (!is_news("rounds " + place_key(frames_of(barrier_)))) return;
    report(block, behind, {},
           facts::UnevenRounds{behind.as_facts(), ahead.as_facts(), lead, bypass_of(barrier_),
                               block.thread_count()});
  }

  void report(const Block& block, const Crowd& crowd, std::vector<evidence::RelatedPlace> others,
              facts::Event event) const {
    evidence::Site site = findings_.kernel_site(block.launch(), located_frames(crowd.strand));
    site.related = std::move(others);
    findings_.report(
        {.kind = evidence::Kind::barrier, .thread = crowd.first_thread(), .block = block.index()},
        std::move(site), std::move(event));
  }

  Findings findings_;
  std::vector<Seat> seats_;
  CodePath barrier_;  ///< the one that is opening
  std::map<std::uint64_t, bool> writes_judged_;
  std::map<std::uint64_t, Copies> copies_judged_;
  std::set<std::string> reported_;
};

}  // namespace
}  // namespace barriers

std::unique_ptr<Observer> make_barrier_check(Findings findings) {
  return std::make_unique<barriers::BarrierCheck>(findings);
}

}  // namespace casebook::simulator
