#include "simulator/runtime/sampler.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <utility>

#include "evidence/function_name.hpp"
#include "simulator/machine/block_sample.hpp"

namespace casebook::simulator {
namespace {

/// In warp instructions. Each launch may take half of what is left.
constexpr std::uint64_t sample_budget = 3'000'000;
constexpr std::uint64_t least_launch_budget = 20'000;
constexpr std::uint64_t largest_whole_copy = 64 << 20;

void add_stretch(Sampler::Stretches& stretches, std::uint64_t begin, std::uint64_t end) {
  auto next = stretches.upper_bound(begin);
  const bool joins = next != stretches.begin() && std::prev(next)->second >= begin;
  const auto joined = joins ? std::prev(next) : stretches.emplace_hint(next, begin, end);
  joined->second = std::max(joined->second, end);
  for (; next != stretches.end() && next->first <= joined->second; next = stretches.erase(next)) {
    joined->second = std::max(joined->second, next->second);
  }
}

}  // namespace

void Sampler::begin(std::vector<Index3> reported_blocks) {
  // Only now, since every access pays for each observer.
  if (!std::exchange(is_attached_, true)) machine_.add_observer(*this);
  is_active_ = true;
  has_lost_track_ = false;
  reported_blocks_ = std::move(reported_blocks);
  steps_left_ = sample_budget;
  summary_ = {};
  contents_.clear();
}

void Sampler::cover_program(std::uint64_t budget, std::optional<Index3> reported_block) {
  begin(reported_block ? std::vector{*reported_block} : std::vector<Index3>{});
  steps_left_ = budget;
  covers_program_ = true;
}

Sampler::Summary Sampler::end() {
  is_active_ = false;
  return summary_;
}

Outcome Sampler::run(Launch launch) {
  ++summary_.launches;
  BlockSample sample(launch.shape.grid, reported_blocks_,
                     std::max(steps_left_ / 2, least_launch_budget), this);
  if (covers_program_) sample.keep_order_if_it_fits();
  launch.sample = &sample;
  running_ = &sample;
  const Outcome outcome = has_lost_track_ ? Outcome::completed : machine_.run(launch);
  running_ = nullptr;
  reporter_.set_muted(false);
  if (has_lost_track_) {
    ++summary_.skipped_launches;
    assume_all_written(machine_, launch.host_stack);
    return Outcome::completed;
  }
  steps_left_ -= std::min(steps_left_, sample.steps());
  for (auto& [allocation, contents] : contents_) {
    const bool is_read = std::exchange(contents.is_read, false);
    if (!std::exchange(contents.is_written, false) || sample.is_whole()) continue;
    contents.has_holes = true;
    contents.is_unsure |= is_read;
  }
  if (sample.is_whole() || sample.has_kept_order()) return outcome;
  if (covers_program_ && summary_.sampled_launches == 0) report_first_sample(launch, sample);
  ++summary_.sampled_launches;
  summary_.blocks += sample.blocks();
  summary_.blocks_run += sample.blocks_run();
  summary_.blocks_cut += sample.blocks_cut();
  summary_.reported_blocks_run += sample.wanted_blocks_run();
  assume_all_written(machine_, launch.host_stack);
  return outcome;
}

bool Sampler::copy(const Allocation* to, std::uint64_t to_offset, const Allocation* from,
                   std::uint64_t from_offset, std::uint64_t size) {
  if (from == nullptr) return false;
  const Contents source = contents_[from];
  const bool to_host = to == nullptr || to->kind != Allocation::Kind::device;
  // The host may steer by what it reads.
  if (to_host && source.has_holes) has_lost_track_ = true;
  if (to_host) return false;

  const bool is_huge =
      size > largest_whole_copy && (!covers_program_ || summary_.sampled_launches != 0);
  Contents& destination = contents_[to];
  destination.has_holes |= source.has_holes || is_huge;
  destination.is_unsure |= source.is_unsure;
  for (const auto& [first, last] : source.written) {
    const std::uint64_t begin = std::max(first, from_offset);
    const std::uint64_t end = std::min(last, from_offset + size);
    if (begin >= end) continue;
    const std::uint64_t target = begin - from_offset + to_offset;
    add_stretch(destination.written, target, target + end - begin);
    if (is_huge) std::memmove(to->bytes + target, from->bytes + begin, end - begin);
  }
  if (is_huge) ++summary_.sampled_copies;
  return is_huge;
}

Sampler::Stretches Sampler::written(const Allocation& allocation) const {
  const auto found = contents_.find(&allocation);
  if (has_lost_track_ || found == contents_.end() || found->second.is_unsure) return {};
  return found->second.written;
}

void Sampler::on_access(const MemoryAccess& access) {
  if (!is_active_ || access.space != evidence::Space::global) return;
  if (running_ != nullptr) running_->spend_on(access);
  Contents& contents = contents_[access.allocation];
  if (access.access != evidence::Access::write) {
    if (contents.has_holes) lose_track();
    contents.is_read = true;
  }
  if (access.access == evidence::Access::read) return;
  contents.is_written = true;
  if (covers_program_) return;  // Nobody will ask where.
  if (access.contiguous) {
    return add_stretch(contents.written, access.offsets[0],
                       access.offsets[0] + warp_size * access.size);
  }
  for (const unsigned lane : EachLane{access.lanes}) {
    add_stretch(contents.written, access.offsets[lane], access.offsets[lane] + access.size);
  }
}

void Sampler::report_first_sample(const Launch& launch, const BlockSample& sample) {
  reporter_.report_partial(fmt::format(
      "The run is too large to simulate, so it was sampled: {} of {} blocks of {} ran{}. Results "
      "that the program prints after that mean nothing.",
      sample.blocks_run(), sample.blocks(), evidence::qualified_name(launch.kernel->name()),
      sample.blocks_cut() == 0 ? "" : fmt::format(", {} of them in part", sample.blocks_cut())));
}

/// The running launch computes on values that a whole run would not have given it.
void Sampler::lose_track() {
  has_lost_track_ = true;
  reporter_.set_muted(true);
}

void assume_all_written(Machine& machine, const HostStack& stack) {
  for (const Allocation& allocation : machine.memory().allocations()) {
    if (!allocation.live || allocation.kind != Allocation::Kind::device) continue;
    machine.notify(&Observer::on_host_access, HostAccess{.allocation = allocation,
                                                         .offset = 0,
                                                         .size = allocation.size,
                                                         .access = evidence::Access::write,
                                                         .stack = stack,
                                                         .is_assumed = true});
  }
}

}  // namespace casebook::simulator
