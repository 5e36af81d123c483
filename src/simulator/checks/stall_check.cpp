// Launches that cannot finish: every thread waits, or some never leave a loop.
#include <algorithm>

#include "simulator/checks/awaited_phases.hpp"
#include "simulator/checks/check_factories.hpp"
#include "simulator/checks/crowd.hpp"
#include "simulator/checks/places.hpp"

namespace casebook::simulator {
namespace {

/// Those that still run come first, then those in a warp operation: they hold the others up.
/// Threads that wait at an mbarrier are left out.
std::vector<Crowd> crowds_in(const Block& block, const AwaitedPhases& phases) {
  std::vector<Crowd> crowds;
  for (const Warp& warp : block.warps()) {
    for (Strand strand : warp.parked()) {
      strand.lanes &= ~phases.waiting(warp);
      if (strand.lanes != 0) join_crowd(crowds, warp, strand);
    }
  }
  std::stable_sort(crowds.begin(), crowds.end(), [](const Crowd& left, const Crowd& right) {
    return left.strand.state < right.strand.state;
  });
  return crowds;
}

evidence::RelatedPlace waiting_place(const facts::AwaitedPhase& phase, const Block& block) {
  const facts::ThreadSet& waiting = phase.waiting.threads;
  const auto lanes = std::ranges::find_if(waiting, [](LaneMask some) { return some != 0; });
  return {.thread = block.warps()[lanes - waiting.begin()].thread(first_lane(*lanes)),
          .block = block.index(),
          .frames = phase.waiting.frames};
}

class StallCheck final : public RareEventCheck {
 public:
  explicit StallCheck(Findings findings) : findings_(findings) {}

  void on_block_begin(const Block& block) override { phases_.begin_block(block); }
  void on_mbarrier(const MbarrierEvent& event) override { phases_.note(event); }

  void on_stall(const Stall& stall) override {
    constexpr std::size_t crowds_shown = 4;
    const Block* block = stall.blocks.front();
    std::vector<Crowd> crowds;
    for (const Block* candidate : stall.blocks) {
      std::vector<Crowd> own = crowds_in(*candidate, phases_);
      if (!own.empty() && (crowds.empty() || own[0].strand.state < crowds[0].strand.state)) {
        crowds = std::move(own);
        block = candidate;
      }
    }
    facts::Stall known{.cycle_steps = stall.cycle_steps,
                       .awaits_memory = stall.awaits_memory,
                       .blocks_not_started = stall.blocks_not_started,
                       .block_size = block->thread_count(),
                       .phases = phases_.describe(*block)};
    if ((crowds.empty() && known.phases.empty()) || !findings_.admit()) return;
    crowds.resize(std::min(crowds.size(), crowds_shown));

    std::vector<evidence::RelatedPlace> places;
    places.reserve(known.phases.size() + crowds.size());
    for (const facts::AwaitedPhase& phase : known.phases)
      places.push_back(waiting_place(phase, *block));
    const bool some_still_run = !crowds.empty() && crowds[0].strand.state == Strand::State::ready;
    for (const Crowd& crowd : crowds) {
      known.crowds.push_back(crowd.as_facts());
      places.push_back(crowd.as_related());
    }
    if (some_still_run)
      std::rotate(places.begin(), places.begin() + std::ssize(known.phases), places.end());

    evidence::Site site = findings_.kernel_site(block->launch(), places.front().frames);
    site.related.assign(places.begin() + 1, places.end());
    findings_.report({.kind = evidence::Kind::deadlock,
                      .thread = places.front().thread,
                      .block = block->index()},
                     std::move(site), std::move(known));
  }

 private:
  AwaitedPhases phases_;
  Findings findings_;
};

}  // namespace

std::unique_ptr<Observer> make_stall_check(Findings findings) {
  return std::make_unique<StallCheck>(findings);
}

}  // namespace casebook::simulator
