#include "simulator/machine/block.hpp"

#include <algorithm>
#include <cstring>

#include "simulator/machine/async/copy_queue.hpp"
#include "simulator/machine/async/mbarrier.hpp"
#include "simulator/machine/instructions/barrier.hpp"
#include "simulator/machine/machine.hpp"
#include "simulator/machine/parameter_layout.hpp"

namespace casebook::simulator {
namespace {

// A GPU leaves in shared memory what the last block left there. Zeros would hide a missing
// initialisation; this is a large number both as an int and as a float.
constexpr int shared_poison = 0x6b;

}  // namespace

Block::Block(Machine& machine, const Launch& launch, unsigned seat)
    : machine_(machine),
      launch_(launch),
      seat_(seat),
      copies_(std::make_unique<CopyQueue>()),
      mbarriers_(std::make_unique<Mbarriers>()) {
  for (unsigned warp = 0; warp * warp_size < thread_count(); ++warp)
    warps_.emplace_back(*this, warp);
}

Block::~Block() = default;

unsigned Block::thread_count() const {
  const auto [x, y, z] = launch_.shape.block;
  return x * y * z;
}

bool Block::has_ended() const {
  return std::all_of(warps_.begin(), warps_.end(),
                     [](const Warp& warp) { return warp.alive() == 0; });
}

const SharedRegion* Block::place_shared(std::uint64_t slot) {
  // A variable gets its storage when it is first touched, as a call through a pointer can bring
  // in variables that the kernel does not name.
  const std::vector<SharedVariable>& variables = launch_.kernel->module->shared_variables();
  if (slot >= variables.size()) return nullptr;
  const std::uint64_t size = slot == 0 ? launch_.dynamic_shared_bytes : variables[slot].size;
  const std::uint64_t offset = align_up(shared_bytes_used_, 32) + variables[slot].skew();
  if (offset + size > shared_capacity) throw Unsupported("a block with this much shared memory");
  shared_bytes_used_ = offset + size;
  std::memset(shared_storage() + offset, variables[slot].is_reserved ? 0 : shared_poison, size);
  shared_regions_.resize(variables.size());
  shared_regions_[slot] = {address_space::shared_slot_base(slot) + variables[slot].skew(), size,
                           offset};
  return &shared_regions_[slot];
}

void Block::start(Index3 index) {
  index_ = index;
  has_paused_ = false;
  // Even for no bytes, memset is slow on a page that was never touched.
  if (shared_bytes_used_ != 0) std::memset(shared_storage(), shared_poison, shared_bytes_used_);
  for (std::size_t slot = 1; slot < shared_regions_.size(); ++slot) {
    const SharedRegion& region = shared_regions_[slot];
    if (region.size != 0 && launch_.kernel->module->shared_variables()[slot].is_reserved)
      std::memset(shared_storage() + region.storage_offset, 0, region.size);
  }
  for (Barrier& barrier : barriers_) barrier.arrivals.clear();
  copies_->clear();
  mbarriers_->clear();
  machine_.notify(&Observer::on_block_begin, *this);
  for (Warp& warp : warps_) warp.start();
}

Block::Round Block::run_round() {
  Round round;
  const auto give_turn = [&](Warp& warp) {
    round.steps += warp.run(steps_per_warp_turn);
    round.paused |= warp.has_paused();
    round.polled |= warp.polls_memory() && warp.alive() != 0;
  };
  // The first warp often prepares for the others, so after a pause it comes last.
  if (has_paused_) {
    std::for_each(warps_.rbegin(), warps_.rend(), give_turn);
  } else {
    std::for_each(warps_.begin(), warps_.end(), give_turn);
  }
  has_paused_ = round.paused;
  release_complete_barriers();
  return round;
}

Block::Round Block::run_laps(const Lap& lap, std::uint32_t held_warps) {
  Round round;
  for (Warp& warp : warps_) {
    if ((held_warps >> warp.index() & 1U) == 0)
      round.steps += warp.run_lap(steps_per_warp_turn, lap);
  }
  release_complete_barriers();
  return round;
}

/// Threads that exit no longer hold a barrier back.
void Block::release_complete_barriers() {
  for (unsigned number = 0; number < barrier_count; ++number) {
    if (!barriers_[number].arrivals.empty() && is_complete(barriers_[number])) release(number);
  }
}

void Block::arrive(unsigned barrier, unsigned expected, const Arrival& arrival) {
  Barrier& entered = barriers_[barrier];
  entered.expected = expected;
  entered.arrivals.push_back(arrival);
  // A counted barrier must open before a further warp arrives, which belongs to its next phase.
  if (expected != 0 && is_complete(entered)) {
    release(barrier);
    arrival.warp->select(*arrival.strand.activation);
  }
}

Lanes<LaneMask> Block::arrived_by_warp(const Barrier& barrier) {
  Lanes<LaneMask> arrived{};
  for (const Arrival& arrival : barrier.arrivals)
    arrived[arrival.warp->index()] |= arrival.strand.lanes;
  return arrived;
}

std::vector<LaneMask> Block::arrived_lanes() const {
  std::vector<LaneMask> lanes;
  for (unsigned number = 0; number < barrier_count; ++number) {
    if (barriers_[number].arrivals.empty()) continue;
    const Lanes<LaneMask> arrived = arrived_by_warp(barriers_[number]);
    lanes.push_back(number);
    lanes.insert(lanes.end(), arrived.begin(), arrived.end());
  }
  return lanes;
}

bool Block::is_complete(const Barrier& barrier) const {
  const Lanes<LaneMask> arrived = arrived_by_warp(barrier);

  // Hardware counts whole warps, each once all its threads have arrived or exited.
  unsigned warps_arrived = 0;
  bool any_missing = false;
  for (const Warp& warp : warps_) {
    const bool is_missing = (warp.alive() & ~arrived[warp.index()]) != 0;
    any_missing |= is_missing;
    if (!is_missing && arrived[warp.index()] != 0) ++warps_arrived;
  }
  const bool wants_whole_block = barrier.expected == 0 || barrier.expected >= thread_count();
  return wants_whole_block ? !any_missing : warps_arrived * warp_size >= barrier.expected;
}

void Block::release(unsigned number) {
  std::vector<Arrival>& arrivals = barriers_[number].arrivals;
  machine_.notify(&Observer::on_barrier, *this, std::span<const Arrival>(arrivals));
  finish_barrier(arrivals);
  for (const Arrival& arrival : arrivals) {
    if (arrival.strand.state == Strand::State::at_barrier) arrival.warp->wake(arrival.strand.lanes);
  }
  arrivals.clear();
}

}  // namespace casebook::simulator
