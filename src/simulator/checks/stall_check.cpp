// Launches that cannot finish: every thread waits, or some never leave a loop.
#include <fmt/format.h>

#include <algorithm>

#include "simulator/checks/check_factories.hpp"
#include "simulator/checks/crowd.hpp"
#include "simulator/checks/phrases.hpp"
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

evidence::TraceStep stalled_step(const Crowd& crowd) {
  const Strand& strand = crowd.strand;
  if (strand.state == Strand::State::ready) {
    return crowd.step("is still running here.", "are still running here.");
  }
  std::string rest = "here for the rest of the block.";
  if (strand.state == Strand::State::at_warp_sync) {
    std::vector<LaneMask> missing(crowd.warp->index() + 1);
    missing.back() = strand.awaited & crowd.warp->alive() & ~strand.lanes;
    rest = fmt::format("here with the mask 0x{:08x}, which also names {}.", strand.awaited,
                       phrases::threads(missing));
  }
  return crowd.step("waits " + rest, "wait " + rest);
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
    evidence::Site site =
        findings_.kernel_site(block.launch(),
                              stall.over_budget ? "The kernel does not finish: an endless loop?"
                                                : "Deadlock: every thread waits for another",
                              located_frames(first.strand));
    if (stall.over_budget) {
      site.details.push_back(fmt::format(
          "No block ended within {} warp instructions. CASEBOOK_SIM_BUDGET sets that limit.",
          block.launch().budget));
    }
    for (const Crowd& crowd : crowds) {
      const evidence::TraceStep& step = site.trace.emplace_back(stalled_step(crowd));
      site.details.push_back(fmt::format("{}: {}", file_and_line(step.where), step.text));
      if (&crowd != &first) site.related.push_back(crowd.as_related());
    }
    findings_.report(
        {.kind = evidence::Kind::deadlock, .thread = first.first_thread(), .block = block.index()},
        std::move(site));
  }

 private:
  Findings findings_;
};

}  // namespace

std::unique_ptr<Observer> make_stall_check(Findings findings) {
  return std::make_unique<StallCheck>(findings);
}

}  // namespace casebook::simulator
