#include "simulator/machine/block_sample.hpp"

#include <algorithm>
#include <numeric>

namespace casebook::simulator {
namespace {

/// Steps of the golden ratio spread evenly over the grid, however few are taken.
std::uint64_t spreading_stride(std::uint64_t blocks) {
  auto stride = static_cast<std::uint64_t>(static_cast<double>(blocks) * 0.6180339887);
  while (std::gcd(stride, blocks) != 1) ++stride;
  return stride;
}

}  // namespace

BlockSample::BlockSample(evidence::Index3 grid, const std::vector<evidence::Index3>& wanted,
                         std::uint64_t budget)
    : blocks_(std::uint64_t{grid[0]} * grid[1] * grid[2]),
      budget_(budget),
      certain_{0},
      stride_(spreading_stride(blocks_)) {
  const auto add = [&](std::uint64_t number) {
    if (std::count(certain_.begin(), certain_.end(), number) == 0) certain_.push_back(number);
  };
  for (const auto& [x, y, z] : wanted) {
    if (x >= grid[0] || y >= grid[1] || z >= grid[2]) continue;
    add((std::uint64_t{z} * grid[1] + y) * grid[0] + x);
    ++wanted_blocks_run_;
  }
  add(blocks_ - 1);
}

std::optional<std::uint64_t> BlockSample::next_block() {
  if (blocks_run_ < certain_.size()) return certain_[blocks_run_++];
  if (blocks_run_ == blocks_ || steps_ >= budget_) return std::nullopt;
  do {
    position_ = (position_ + stride_) % blocks_;
  } while (std::count(certain_.begin(), certain_.end(), position_) != 0);
  ++blocks_run_;
  return position_;
}

bool BlockSample::cuts(std::uint64_t block_steps) {
  // Long blocks share the budget, so that one cannot use it up.
  constexpr std::uint64_t fewest_blocks = 12;
  if (block_steps < budget_ / std::min(blocks_, fewest_blocks)) return false;
  ++blocks_cut_;
  return true;
}

}  // namespace casebook::simulator
