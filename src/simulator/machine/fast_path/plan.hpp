#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "simulator/machine/function.hpp"

namespace casebook::simulator::fast_path {

/// How the fast path runs an instruction.
struct Step {
  enum class Kind : std::uint8_t {
    unknown,  ///< it gives up if a thread comes here
    settled,  ///< computed as the launch begins
    compute,
    load,
    store,
    atomic,
    warp_meeting,
    barrier,
    branch,
    exit,
  };
  /// How a result follows from sources that are formulas: see formulas.cpp.
  enum class Rule : std::uint8_t {
    none,
    copy,
    add,
    subtract,
    negate,
    multiply,
    shift,
    resize,
    order
  };

  const Instruction* instruction = nullptr;
  Handler execute = nullptr;
  Kind kind = Kind::unknown;
  Rule rule = Rule::none;
  bool ends_round = false;  ///< of a loop that holds a barrier
  /// A load's cells get stamps only once it has been seen to share an object with a store.
  bool stamps_its_reads = false;
  /// The numbers of its operands' values.
  std::array<std::uint32_t, Instruction::max_operands> values{};
  std::uint32_t guard = 0;
};

/// What the fast path knows of a kernel, for all its launches.
struct Plan {
  explicit Plan(const Function& kernel);

  std::vector<Step> steps;        ///< one for each instruction
  std::vector<Operand> operands;  ///< by the number of their value
  /// The logarithm of the narrowest store that can go there: no cell of memory need be smaller.
  unsigned global_cell_shift = 4;
  unsigned shared_cell_shift = 4;
  bool atomics_commute = false;
};

}  // namespace casebook::simulator::fast_path
