#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "simulator/machine/block.hpp"
#include "simulator/machine/fast_path/formulas.hpp"

namespace casebook::simulator::fast_path {

/// The registers of all the warps of a block. A value that has a formula is written out into their
/// lanes only when a handler needs it. As in the machine, values last from one block to the next.
class BlockRegisters {
 public:
  BlockRegisters(Block& block, const Plan& plan, ActiveThreads whole_block);

  void begin_block(Index3 index);
  void compute(const Step& step, ActiveThreads active);
  /// A shuffle, vote, match or reduction. It gives up unless whole warps take part.
  void meet(const Step& step, ActiveThreads active);

  Warp& warp(unsigned index) const { return *warps_[index]; }
  /// Null if the value of that number has none.
  const Formula* formula(std::uint32_t number) const {
    return values_[number].has_formula ? &values_[number].formula : nullptr;
  }
  void write_out(std::uint32_t number) {
    if (!values_[number].is_in_lanes) fill_lanes(number);
  }
  /// Readies the lanes of a step's operands, from that source on, for those threads to run it.
  void hand_to_lanes(const Step& step, ActiveThreads active, std::size_t first_source = 0);

 private:
  struct Value {
    Formula formula;
    bool has_formula = false;
    bool is_in_lanes = true;
  };

  void set(std::uint32_t number, Formula formula) { values_[number] = {formula, true, false}; }
  bool compute_formula(const Step& step);
  void compute_for_one_thread(const Step& step);
  void fill_lanes(std::uint32_t number);
  void recognise(std::uint32_t number);
  std::uint64_t bits_of(std::uint32_t number, unsigned thread) const;

  const Plan& plan_;
  ActiveThreads whole_block_;
  std::vector<Warp*> warps_;
  std::vector<Activation> calls_;
  std::vector<Value> values_;
  std::vector<std::pair<std::uint32_t, unsigned>> block_indices_;  ///< each value, and its axis
  Formulas formulas_;
};

}  // namespace casebook::simulator::fast_path
