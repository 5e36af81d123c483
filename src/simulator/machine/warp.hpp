#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

#include "evidence/finding.hpp"
#include "simulator/machine/address_space.hpp"
#include "simulator/machine/function.hpp"
#include "simulator/machine/hostile_order.hpp"
#include "simulator/machine/instruction.hpp"
#include "simulator/machine/lanes.hpp"

namespace casebook::simulator {

class Block;
class Observer;

/// One call of a function, shared by the lanes that made it together. Reused once they all return.
struct Activation {
  const Function* function = nullptr;
  Activation* caller = nullptr;
  const Instruction* call = nullptr;  ///< in the caller
  std::uint32_t depth = 0;
  std::uint64_t stack_bytes = 0;  ///< that it and its callers would take on a GPU
  std::uint64_t serial = 0;       ///< counts the calls of a warp
  LaneMask lanes = 0;             ///< those that have not returned
  BankBytes registers;
  std::vector<std::byte> memory;  ///< for each lane: local variables, then the parameter area

  /// The local address of its variables.
  std::uint64_t local_base() const { return address_space::local_slot_base(local_slot(serial)); }
  /// Slot 0 stays the kernel's. The others come round again after a quarter of a million calls.
  static constexpr std::uint64_t local_slot(std::uint64_t serial) {
    constexpr std::uint64_t slots = address_space::local.size / address_space::local_slot_size;
    return serial == 0 ? 0 : 1 + (serial - 1) % (slots - 1);
  }
  std::size_t lane_bytes() const { return function->local_bytes + function->parameter_area_bytes; }
  std::byte* locals(unsigned lane) { return memory.data() + lane * lane_bytes(); }
  std::byte* parameter_area(unsigned lane) { return locals(lane) + function->local_bytes; }
};

/// A call that has returned, kept to explain a pointer into its frame.
struct DeadFrame {
  std::uint64_t serial = 0;
  const Function* function = nullptr;
  const Instruction* return_instruction = nullptr;
  const Function* caller = nullptr;
  const Instruction* call = nullptr;
};

/// Lanes of a warp that are at the same instruction of the same call.
struct Strand {
  enum class State : std::uint8_t { ready, at_warp_sync, at_barrier };

  LaneMask lanes = 0;
  const Instruction* at = nullptr;
  Activation* activation = nullptr;
  State state = State::ready;
  std::uint32_t awaited = 0;  ///< the member mask, or the barrier's number
  bool yielded = false;       ///< it seems to spin, so the others go first

  /// The device call stack, innermost first, inlined calls included.
  evidence::Frames frames() const;
};

/// A turn that ends where a loop comes round, so that a repeated state can be seen there.
struct Lap {
  /// Called before each instruction, with the lanes that pass its guard.
  std::function<void(const Warp&, const Instruction&, LaneMask)> follow;
  bool lanes_take_turns = false;  ///< else the strand that is furthest behind has every lap
};

/// 32 threads. They run in lockstep until they diverge; then the strand that is furthest behind
/// runs first, so that they meet again. The hostile schedule also parts them: see HostileOrder.
class Warp {
 public:
  Warp(Block& block, unsigned index);

  Block& block() const { return block_; }
  unsigned index() const { return index_; }
  evidence::Index3 thread(unsigned lane) const;
  /// The lanes that hold a thread: fewer than 32 in a block's last warp.
  LaneMask present() const { return present_; }
  /// The lanes that have not exited.
  LaneMask alive() const { return alive_; }
  /// The parked lanes that wait for nothing.
  LaneMask ready() const;
  /// Whether an observer asked to see each of its instructions.
  bool is_watched() const { return watched_; }

  /// The strand that is executing, during a handler or an observer's call from one.
  const Strand& running() const { return running_; }
  /// All strands but the running one.
  std::vector<Strand>& parked() { return parked_; }
  const std::vector<Strand>& parked() const { return parked_; }
  /// The most recent ones.
  const std::vector<DeadFrame>& dead_frames() const { return dead_frames_; }
  std::uint64_t calls_made() const { return calls_made_; }

  /// An operand of the running call, as 32 values of 4 or 8 bytes.
  template <typename Stored>
  Stored* values(Operand operand) const {
    return reinterpret_cast<Stored*>(banks_[static_cast<std::size_t>(operand.bank)] +
                                     operand.offset);
  }
  /// Zero-extended from the operand's width.
  std::uint64_t read(Operand operand, unsigned lane) const {
    if (operand.is_wide()) return values<std::uint64_t>(operand)[lane];
    const std::uint64_t bits = values<std::uint32_t>(operand)[lane] ^ (operand.negated ? 1U : 0U);
    return bits & ((1ULL << (8 * operand.bytes)) - 1);
  }
  void write(Operand operand, unsigned lane, std::uint64_t bits) const {
    if (operand.is_wide()) {
      values<std::uint64_t>(operand)[lane] = bits;
    } else {
      values<std::uint32_t>(operand)[lane] = static_cast<std::uint32_t>(bits);
    }
  }
  /// The lanes in which a predicate holds.
  LaneMask where(Operand predicate) const;
  /// Makes operands refer to that call.
  void select(Activation& activation);

  /// Puts the warp at the start of its block's kernel.
  void start();
  /// Runs until all its strands wait, or for about `limit` instructions. Returns how many.
  std::uint64_t run(std::uint64_t limit);
  std::uint64_t run_lap(std::uint64_t limit, const Lap& lap);
  /// Whether its last turn ended early, so that others come between two of its accesses.
  bool has_paused() const { return has_paused_; }

  // For handlers that steer. Each takes lanes from the running strand; the rest go on.
  void jump(LaneMask lanes, const Instruction* target);
  void wait(LaneMask lanes, Strand::State state, std::uint32_t awaited);
  /// Returns the callee's activation.
  Activation& call(LaneMask lanes, const Function& callee);
  void return_to_caller(LaneMask lanes);
  void exit(LaneMask lanes);
  /// Lets waiting lanes go on to their next instruction.
  void wake(LaneMask lanes);

  /// Counts the accesses that code uses to wait for another thread, since it last seemed to spin.
  unsigned polls = 0;
  /// After so many polls it gives up its turn.
  static constexpr unsigned polls_of_a_spin = 32;
  bool seems_to_spin() const { return polls >= polls_of_a_spin; }
  /// Ends its turn as a spin does, though it waits only for threads of its own block.
  void give_way() { polls += giving_way; }
  /// Whether it may be waiting for another block.
  bool polls_memory() const { return polls % giving_way >= polls_of_a_spin; }
  /// An observer that needs its instructions only for a while puts itself here for that while.
  mutable Observer* follower = nullptr;
  /// The lanes that have exited because they faulted: see Launch::outlives_faults.
  LaneMask faulted = 0;
  /// The carry flag of add.cc and its kin.
  LaneMask carry = 0;
  /// What %clock64 and %globaltimer read: instructions run, plus nanoseconds slept.
  std::uint64_t clock = 0;

 private:
  /// Its multiples are kept in `polls`, so that a strand has only that to test as it runs.
  static constexpr unsigned giving_way = 1 << 16;

  void park(const Strand& strand);
  Strand split(LaneMask lanes);
  bool resume_strand();
  std::uint32_t rank_to_stop_at() const;
  /// `may_run(instruction, lanes)` is asked before each instruction, and can stop the strand.
  /// If it `strides`, that is not asked of straight code: see straight_code.cpp.
  template <bool watched, bool strides, typename Gate>
  std::uint64_t run_strand(std::uint64_t limit, Gate may_run);
  /// Returns the instruction after it.
  const Instruction* run_straight_code(const Instruction* first, LaneMask lanes);
  template <bool strides, typename Gate>
  std::uint64_t run_turn(std::uint64_t limit, Gate may_run);
  Activation& activate(const Function& function, Activation* caller, LaneMask lanes);
  void leave(Activation& activation, LaneMask lanes);

  Block& block_;
  unsigned index_;
  LaneMask present_ = 0;
  LaneMask alive_ = 0;
  bool watched_ = false;
  bool has_paused_ = false;
  /// The kernel's call, if its registers hold the results of the settled instructions.
  const Activation* settled_call_ = nullptr;
  HostileOrder hostile_order_;  ///< in lockstep it never parts the lanes
  LaneMask contenders_ = 0;     ///< the ready lanes that the running strand was chosen from
  std::array<std::byte*, 3> banks_{};
  BankBytes specials_;
  Strand running_;
  const Instruction* next_ = nullptr;
  std::vector<Strand> parked_;
  std::vector<std::unique_ptr<Activation>> activations_;
  std::vector<Activation*> spare_activations_;
  std::vector<DeadFrame> dead_frames_;
  std::size_t next_dead_frame_ = 0;
  std::uint64_t calls_made_ = 0;
};

}  // namespace casebook::simulator
