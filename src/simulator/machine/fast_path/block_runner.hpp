#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "simulator/machine/fast_path/launch_memory.hpp"

namespace casebook::simulator::fast_path {

/// Runs the blocks of a launch, one instruction at a time for all their threads. After a branch
/// those furthest behind go first, so each warp runs just what it would on its own.
class BlockRunner {
 public:
  BlockRunner(Machine& machine, const Launch& launch, Plan& plan, Supplies& supplies);

  void run(Index3 index);
  LaunchMemory& memory() { return memory_; }
  /// Warp instructions so far.
  std::uint64_t steps() const { return steps_; }
  /// What the blocks so far add to the machine's clock.
  std::uint64_t ticks() const { return ticks_; }

 private:
  /// Threads that are at the same instruction.
  struct Group {
    const Step* at = nullptr;
    ThreadMasks threads{};
  };

  ActiveThreads whole_block() const { return {present_.data(), warp_count_, true}; }
  ActiveThreads running() const { return {running_.threads.data(), warp_count_, is_whole_}; }
  /// With no warps if no thread passes.
  ActiveThreads passing_guard(const Step& step);
  /// Returns false once all threads have exited.
  bool execute(const Step& step, ActiveThreads active);
  bool has_all_running(ActiveThreads active) const {
    return active.by_warp == running_.threads.data();
  }
  void leave_running(ActiveThreads active);
  void park(const Step* at, ActiveThreads threads);
  bool resume();
  void count_steps();
  void charge(const ThreadMasks& threads, std::uint64_t steps);
  void require_together(ActiveThreads active) const;
  void pass_barrier(const Step& step, ActiveThreads active);
  void require_order_of_lockstep(ActiveThreads active);
  void begin_phase();

  const Launch& launch_;
  Plan& plan_;
  Epochs& epochs_;
  Block block_;
  unsigned warp_count_;
  ThreadMasks present_;
  BlockRegisters registers_;
  LaunchMemory memory_;
  std::uint64_t steps_ = 0;
  std::uint64_t ticks_ = 0;

  // Of the running block.
  Index3 index_{};
  Group running_;
  bool is_whole_ = true;
  ThreadMasks passing_{};
  std::vector<Group> parked_;  ///< the one that is furthest behind is last
  ThreadMasks writers_{};
  std::uint64_t uncounted_steps_ = 0;  ///< of the running group
  std::uint64_t step_limit_ = 0;
  std::array<std::uint64_t, most_warps> steps_by_warp_{};
  unsigned atomics_ = 0;

  /// Since its last barrier.
  struct Phase {
    std::uint64_t steps = 0;
    unsigned atomics = 0;
    std::uint32_t warps_with_atomics = 0;
  } phase_;
};

}  // namespace casebook::simulator::fast_path
