#pragma once

#include <cstdint>
#include <optional>

#include "evidence/finding.hpp"

namespace casebook::simulator {

/// What an instruction does, however PTX spells it: `ld` and `ldu` are both a load. Operations that
/// no observer tells apart share one.
enum class Opcode : std::uint8_t {
  unsupported,  ///< running it throws Unsupported

  // The results depend on the sources alone, and on the carry flag where the instruction says so.
  add,
  subtract,
  multiply,
  multiply_add,
  divide,
  remainder,
  negate,
  absolute,
  minimum,
  maximum,
  shift_left,
  shift_right,
  bit_and,
  bit_or,
  bit_xor,
  bit_not,
  rearrange_bits,   ///< picks bytes or fields of its sources
  compare,          ///< into predicates
  select,           ///< the first source if the third holds, else the second
  convert,          ///< one number, from Instruction::source_type
  move,             ///< also joins several sources, or splits one among several destinations
  convert_address,  ///< to or from a generic one
  compute,          ///< any other function

  read_state,  ///< a clock
  active_lanes,
  sleep,

  load,
  store,
  atomic,  ///< its destination, if it has one, gets the old value
  prefetch,
  fence,

  async_copy,       ///< it reads its source; see async/copy_queue.hpp for its write
  copy_group,       ///< commits such copies, or waits for them
  mbarrier_set,     ///< initialises or invalidates one, as a store of its last source
  mbarrier_arrive,  ///< its destination, if it has one, gets a token
  mbarrier_test,

  barrier,
  warp_barrier,
  shuffle,
  vote,
  match,
  reduce,  ///< Instruction::update says how
  // All 32 lanes run these together, and they have no mask: see matrix/lowering.hpp.
  matrix_meeting,   ///< before the loads or stores of a tile; its sources are only checked
  matrix_exchange,  ///< deals the halves of its sources out among the lanes
  matrix_product,

  branch,
  indexed_branch,
  call,
  return_to_caller,  ///< in a kernel, the lanes exit
  exit,
  trap,
};

/// What an instruction does besides writing its destinations.
struct Effects {
  enum class Sync : std::uint8_t {
    none,
    fence,
    block_barrier,
    warp_barrier,
    warp_exchange,  ///< lanes meet and pass values, which orders no memory
  };
  enum class Flow : std::uint8_t { next, branch, call, leave, abort };

  /// At its address. A call has none, though a built-in such as printf reads memory.
  std::optional<evidence::Access> memory;
  Sync sync = Sync::none;
  Flow flow = Flow::next;

  bool reads_memory() const { return memory && memory != evidence::Access::write; }
  bool writes_memory() const { return memory && memory != evidence::Access::read; }
  /// Whether it can change which lanes run next.
  bool steers() const { return flow != Flow::next || (sync != Sync::none && sync != Sync::fence); }
};

Effects effects_of(Opcode opcode);

}  // namespace casebook::simulator
