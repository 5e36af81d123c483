#include "simulator/machine/launch_stopped.hpp"

#include "simulator/machine/machine.hpp"

namespace casebook::simulator {

Outcome outcome_of(Abort::Cause cause) {
  switch (cause) {
    case Abort::Cause::assertion:
      return Outcome::assertion;
    case Abort::Cause::trap:
    case Abort::Cause::bad_free:
      return Outcome::trap;
    case Abort::Cause::stack_overflow:
      return Outcome::stack_overflow;
    case Abort::Cause::tile_pointer_misaligned:
    case Abort::Cause::tile_stride_misaligned:
      return Outcome::misaligned_address;
    case Abort::Cause::tile_in_local_memory:
      return Outcome::illegal_address;
    case Abort::Cause::partial_warp:
    case Abort::Cause::tile_pointers_differ:
    case Abort::Cause::tile_strides_differ:
    case Abort::Cause::not_in_mask:
    case Abort::Cause::bad_call:
    case Abort::Cause::copy_source_size:
    case Abort::Cause::mbarrier_not_shared:
    case Abort::Cause::mbarrier_unset:
    case Abort::Cause::mbarrier_invalidated:
    case Abort::Cause::mbarrier_overwritten:
    case Abort::Cause::mbarrier_count:
    case Abort::Cause::mbarrier_overrun:
    case Abort::Cause::bad_barrier:
      break;
  }
  return Outcome::illegal_instruction;
}

void abort_launch(const Abort& abort) {
  abort.warp.block().machine().notify(&Observer::on_abort, abort);
  // `free` goes lane by lane, so the lower ones have been served.
  const LaneMask served = abort.cause == Abort::Cause::bad_free ? abort.lanes - 1 : 0;
  throw LaunchStopped{outcome_of(abort.cause), abort.lanes, ~(served | abort.lanes)};
}

}  // namespace casebook::simulator
