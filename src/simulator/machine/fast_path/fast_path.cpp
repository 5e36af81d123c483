#include "simulator/machine/fast_path/fast_path.hpp"

#include <algorithm>
#include <new>

#include "simulator/machine/fast_path/block_runner.hpp"
#include "simulator/machine/machine.hpp"

namespace casebook::simulator::fast_path {
namespace {

constexpr int most_attempts = 8;
constexpr std::uint32_t longest_pause = 1024;
/// Past this, stamps begin again between two launches, so that one launch has most of them.
constexpr Stamp last_first_stamp = 1 << 28;

void run_blocks(const Machine& machine, const Launch& launch, BlockRunner& runner) {
  constexpr std::uint64_t steps_per_report = 1 << 18;
  const auto [width, height, depth] = launch.shape.grid;
  std::uint64_t blocks_done = 0;
  std::uint64_t reported_steps = 0;
  for (std::uint32_t z = 0; z < depth; ++z) {
    for (std::uint32_t y = 0; y < height; ++y) {
      for (std::uint32_t x = 0; x < width; ++x) {
        runner.run({x, y, z});
        ++blocks_done;
        if (runner.steps() - reported_steps < steps_per_report) continue;
        reported_steps = runner.steps();
        machine.notify(&Observer::on_fast_progress, launch, blocks_done, reported_steps);
      }
    }
  }
  machine.notify(&Observer::on_fast_progress, launch, blocks_done, runner.steps());
}

}  // namespace

FastPath::Result FastPath::attempt(Machine& machine, const Launch& launch, Plan& plan) {
  supplies_.stamps.take_all_back();
  supplies_.saved_bytes.take_all_back();
  if (supplies_.epochs.next > last_first_stamp) {
    supplies_.stamps.clear();
    supplies_.epochs = {};
  }
  BlockRunner runner(machine, launch, plan, supplies_);
  const auto take_back = [&](Result result) {
    runner.memory().restore();
    machine.notify(&Observer::on_fast_progress, launch, 0U, 0U);
    return result;
  };
  std::vector<Trail> trails;
  try {
    run_blocks(machine, launch, runner);
    trails = runner.memory().take_trails();
    for (const Trail& trail : trails)
      give_up_unless(!machine.any_observer(&Observer::objects_to, trail));
  } catch (const GivingUp&) {
    return take_back(Result::given_up);
  } catch (const std::bad_alloc&) {
    return take_back(Result::given_up);
  } catch (const StartingOver&) {
    return take_back(Result::to_start_over);
  }
  for (const Trail& trail : trails) machine.notify(&Observer::on_trail, trail);
  machine.clock += runner.ticks();
  return Result::done;
}

bool FastPath::try_to_run(Machine& machine, const Launch& launch) {
  auto known = kernels_.find(launch.kernel);
  if (known == kernels_.end())
    known = kernels_.emplace(launch.kernel, Kernel{Plan(*launch.kernel)}).first;
  Kernel& kernel = known->second;
  if (kernel.launches_to_skip != 0) {
    --kernel.launches_to_skip;
    return false;
  }
  Result result = Result::to_start_over;
  for (int count = 0; count < most_attempts && result == Result::to_start_over; ++count)
    result = attempt(machine, launch, kernel.plan);
  if (result == Result::done) {
    kernel.next_pause = 1;
    return true;
  }
  kernel.launches_to_skip = kernel.next_pause;
  kernel.next_pause = std::min(4 * kernel.next_pause, longest_pause);
  return false;
}

}  // namespace casebook::simulator::fast_path
