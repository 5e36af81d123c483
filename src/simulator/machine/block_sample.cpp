#include "simulator/machine/block_sample.hpp"

#include <algorithm>
#include <numeric>

#include "simulator/machine/machine.hpp"

namespace casebook::simulator {
namespace {

/// Steps of the golden ratio spread evenly over the grid, however few are taken.
std::uint64_t spreading_stride(std::uint64_t blocks) {
  auto stride = static_cast<std::uint64_t>(static_cast<double>(blocks) * 0.6180339887);
  while (std::gcd(stride, blocks) != 1) ++stride;
  return stride;
}

void add_pages(std::unordered_set<std::uint64_t>& pages, const MemoryAccess& access) {
  constexpr std::uint64_t page_bytes = 4096;
  std::uint64_t last = 0;
  for (const unsigned lane : EachLane{access.contiguous ? LaneMask{1} : access.lanes}) {
    const std::uint64_t page = (access.base + access.offsets[lane]) / page_bytes;
    if (std::exchange(last, page) != page) pages.insert(page);
  }
}

/// While it lives, it sees the accesses in place of the checks. A warp that strides through
/// gigabytes touches a new page in each round, and their records of a page are far larger than it.
class PageCounter final : public Observer {
 public:
  PageCounter(Machine& machine, Observer* recorder)
      : machine_(machine),
        recorder_(recorder),
        checks_(machine.exchange_access_observers({{this}, {this}, {this}})) {}
  ~PageCounter() override { machine_.exchange_access_observers(std::move(checks_)); }
  PageCounter(const PageCounter&) = delete;
  PageCounter& operator=(const PageCounter&) = delete;

  std::size_t pages() const { return pages_.size(); }

  void on_access(const MemoryAccess& access) override {
    if (recorder_ != nullptr) recorder_->on_access(access);
    add_pages(pages_, access);
  }

 private:
  Machine& machine_;
  Observer* recorder_;
  Machine::AccessObservers checks_;
  std::unordered_set<std::uint64_t> pages_;
};

}  // namespace

BlockSample::BlockSample(evidence::Index3 grid, const std::vector<evidence::Index3>& wanted,
                         std::uint64_t budget, Observer* recorder)
    : recorder_(recorder),
      last_block_{grid[0] - 1, grid[1] - 1, grid[2] - 1},
      blocks_(std::uint64_t{grid[0]} * grid[1] * grid[2]),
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
  if (keeps_order_) {
    if (blocks_run_ == blocks_) return std::nullopt;
    // The first blocks cost more than the rest, as every page is new to them.
    const bool may_fit = steps_ <= budget_ / 64 || steps_ / blocks_run_ <= budget_ / blocks_;
    keeps_order_ = may_fit && blocks_cut_ == 0;
    if (keeps_order_) {
      blocks_in_order_ = ++blocks_run_;
      return blocks_run_ - 1;
    }
  }
  while (next_certain_ < certain_.size()) {
    const std::uint64_t number = certain_[next_certain_++];
    if (number < blocks_in_order_) continue;
    ++blocks_run_;
    return number;
  }
  if (blocks_run_ == blocks_ || steps_ >= budget_) return std::nullopt;
  do {
    position_ = (position_ + stride_) % blocks_;
  } while (position_ < blocks_in_order_ ||
           std::count(certain_.begin(), certain_.end(), position_) != 0);
  ++blocks_run_;
  return position_;
}

void BlockSample::spend_on(const MemoryAccess& access) {
  constexpr std::uint64_t steps_a_page = 200;
  if (is_following_one_warp_) return;
  const std::size_t known = pages_.size();
  add_pages(pages_, access);
  spend((pages_.size() - known) * steps_a_page);
}

bool BlockSample::cuts(Block& block, std::uint64_t block_steps) {
  // Long blocks share the budget, so that one cannot use it up.
  constexpr std::uint64_t fewest_blocks = 12;
  if (block_steps < budget_ / std::min(blocks_, fewest_blocks)) return false;
  ++blocks_cut_;
  if (block.index() != last_block_) return true;
  is_following_one_warp_ = true;
  follow_one_warp(block);
  is_following_one_warp_ = false;
  return true;
}

void BlockSample::follow_one_warp(Block& block) const {
  constexpr std::uint64_t budgets_for_depth = 4;
  constexpr std::size_t most_pages = 150'000;
  // A warp that meets a new page in each round strides through the grid, and is worth following.
  constexpr std::uint64_t steps_earned_by_a_page = 150;
  constexpr std::uint64_t turn = 4096;
  PageCounter counter(block.machine(), recorder_);
  const auto warp = std::find_if(block.warps().begin(), block.warps().end(),
                                 [](const Warp& candidate) { return candidate.alive() != 0; });
  const auto allowance = [&] {
    return budgets_for_depth * budget_ + steps_earned_by_a_page * counter.pages();
  };
  for (std::uint64_t steps = 0; warp->alive() != 0 && steps < allowance();) {
    std::uint64_t taken = warp->run(turn);
    // It waits at a barrier, so the others must come too.
    if (taken == 0) taken = block.run_round().steps;
    if (taken == 0 || counter.pages() > most_pages) return;
    steps += taken;
  }
}

}  // namespace casebook::simulator
