#include "simulator/machine/opcode.hpp"

namespace casebook::simulator {

// There is no default, so a new opcode does not compile until its effects are stated.
Effects effects_of(Opcode opcode) {
  switch (opcode) {
    case Opcode::load:
    case Opcode::async_copy:
    case Opcode::mbarrier_test:
      return {.memory = evidence::Access::read};
    case Opcode::store:
    case Opcode::mbarrier_set:
      return {.memory = evidence::Access::write};
    case Opcode::atomic:
    case Opcode::mbarrier_arrive:
      return {.memory = evidence::Access::atomic};

    case Opcode::fence:
      return {.sync = Effects::Sync::fence};
    case Opcode::barrier:
      return {.sync = Effects::Sync::block_barrier};
    case Opcode::warp_barrier:
      return {.sync = Effects::Sync::warp_barrier};
    case Opcode::shuffle:
    case Opcode::vote:
    case Opcode::match:
    case Opcode::reduce:
    case Opcode::matrix_meeting:
    case Opcode::matrix_exchange:
    case Opcode::matrix_product:
      return {.sync = Effects::Sync::warp_exchange};

    case Opcode::branch:
    case Opcode::indexed_branch:
      return {.flow = Effects::Flow::branch};
    case Opcode::call:
      return {.flow = Effects::Flow::call};
    case Opcode::return_to_caller:
    case Opcode::exit:
      return {.flow = Effects::Flow::leave};
    case Opcode::trap:
    case Opcode::unsupported:
      return {.flow = Effects::Flow::abort};

    case Opcode::add:
    case Opcode::subtract:
    case Opcode::multiply:
    case Opcode::multiply_add:
    case Opcode::divide:
    case Opcode::remainder:
    case Opcode::negate:
    case Opcode::absolute:
    case Opcode::minimum:
    case Opcode::maximum:
    case Opcode::shift_left:
    case Opcode::shift_right:
    case Opcode::bit_and:
    case Opcode::bit_or:
    case Opcode::bit_xor:
    case Opcode::bit_not:
    case Opcode::rearrange_bits:
    case Opcode::compare:
    case Opcode::select:
    case Opcode::convert:
    case Opcode::move:
    case Opcode::convert_address:
    case Opcode::compute:
    case Opcode::read_state:
    case Opcode::active_lanes:
    case Opcode::sleep:
    case Opcode::prefetch:
    case Opcode::copy_group:
      break;
  }
  return {};
}

}  // namespace casebook::simulator
