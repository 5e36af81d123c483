// A __syncthreads() that opens because the block's threads wait at different ones.
#include <algorithm>
#include <set>

#include "simulator/checks/check_factories.hpp"
#include "simulator/checks/crowd.hpp"
#include "simulator/checks/places.hpp"

namespace casebook::simulator {
namespace {

/// Named barriers with a thread count, and those that are not `.aligned`, are made for meeting
/// from different places.
bool needs_one_place(const Arrival& arrival) {
  const BarrierForm barrier = arrival.strand.at->barrier;
  return barrier.is_aligned && !barrier.has_thread_count;
}

class BarrierCheck final : public RareEventCheck {
 public:
  explicit BarrierCheck(Findings findings) : findings_(findings) {}

  void on_barrier(const Block& block, std::span<const Arrival> arrivals) override {
    const auto is_with_first = [&](const Arrival& arrival) {
      return at_same_place(arrival.strand, arrivals.front().strand);
    };
    if (std::all_of(arrivals.begin(), arrivals.end(), is_with_first)) return;
    if (!std::all_of(arrivals.begin(), arrivals.end(), needs_one_place)) return;

    std::vector<Crowd> crowds;
    for (const Arrival& arrival : arrivals) join_crowd(crowds, *arrival.warp, arrival.strand);
    // The barrier that comes first in the source is the one that the others skipped.
    std::stable_sort(crowds.begin(), crowds.end(), [](const Crowd& left, const Crowd& right) {
      return lines_of(left.strand) < lines_of(right.strand);
    });
    const std::string places =
        place_key(crowds[0].strand.frames()) + place_key(crowds[1].strand.frames());
    if (reported_.insert(places).second && findings_.admit()) report(block, crowds);
  }

 private:
  /// From the kernel inwards.
  static std::vector<int> lines_of(const Strand& strand) {
    std::vector<int> lines;
    for (const evidence::Frame& frame : located_frames(strand))
      lines.insert(lines.begin(), frame.line);
    return lines;
  }

  void report(const Block& block, const std::vector<Crowd>& crowds) const {
    evidence::Site site =
        findings_.kernel_site(block.launch(), located_frames(crowds.front().strand));
    facts::SplitBarrier barrier{.block_size = block.thread_count()};
    for (const Crowd& crowd : crowds) {
      barrier.crowds.push_back(crowd.as_facts());
      if (&crowd != &crowds.front()) site.related.push_back(crowd.as_related());
    }
    findings_.report({.kind = evidence::Kind::barrier,
                      .thread = crowds.front().first_thread(),
                      .block = block.index()},
                     std::move(site), std::move(barrier));
  }

  Findings findings_;
  std::set<std::string> reported_;
};

}  // namespace

std::unique_ptr<Observer> make_barrier_check(Findings findings) {
  return std::make_unique<BarrierCheck>(findings);
}

}  // namespace casebook::simulator
