// Launches that cannot finish: every thread waits, or some never leave a loop.
#include <algorithm>

#include "simulator/checks/check_factories.hpp"
#include "simulator/checks/crowd.hpp"
#include "simulator/checks/places.hpp"

namespace casebook::simulator {
namespace {

/// Those that still run come first, then those in a warp operation: they hold the others up.
std::vector<Crowd> crowds_in(const Block& block) {
  std::vector<Crowd> crowds;
  for (const Warp& warp : block.warps()) {
    for (const Strand& strand : warp.parked()) join_crowd(crowds, warp, strand);
  }
  std::stable_sort(crowds.begin(), crowds.end(), [](const Crowd& left, const Crowd& right) {
    return left.strand.state < right.strand.state;
  });
  return crowds;
}

class StallCheck final : public RareEventCheck {
 public:
  explicit StallCheck(Findings findings) : findings_(findings) {}

  void on_stall(const Stall& stall) override {
    constexpr std::size_t crowds_shown = 4;
    std::vector<Crowd> crowds;
    for (const Block* block : stall.blocks) {
      std::vector<Crowd> own = crowds_in(*block);
      if (crowds.empty() || (!own.empty() && own[0].strand.state < crowds[0].strand.state)) {
        crowds = std::move(own);
      }
    }
    if (crowds.empty() || !findings_.admit()) return;
    crowds.resize(std::min(crowds.size(), crowds_shown));

    const Crowd& first = crowds.front();
    const Block& block = first.warp->block();
    evidence::Site site = findings_.kernel_site(block.launch(), located_frames(first.strand));
    facts::Stall known{.cycle_steps = stall.cycle_steps,
                       .awaits_memory = stall.awaits_memory,
                       .blocks_not_started = stall.blocks_not_started,
                       .block_size = block.thread_count()};
    for (const Crowd& crowd : crowds) {
      known.crowds.push_back(crowd.as_facts());
      if (&crowd != &first) site.related.push_back(crowd.as_related());
    }
    findings_.report(
        {.kind = evidence::Kind::deadlock, .thread = first.first_thread(), .block = block.index()},
        std::move(site), std::move(known));
  }

 private:
  Findings findings_;
};

}  // namespace

std::unique_ptr<Observer> make_stall_check(Findings findings) {
  return std::make_unique<StallCheck>(findings);
}

}  // namespace casebook::simulator
