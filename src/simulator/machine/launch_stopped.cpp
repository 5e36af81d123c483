#include "simulator/machine/launch_stopped.hpp"

#include "simulator/machine/machine.hpp"

namespace casebook::simulator {

void abort_launch(const Abort& abort) {
  abort.warp.block().machine().notify(&Observer::on_abort, abort);
  switch (abort.cause) {
    case Abort::Cause::assertion:
      throw LaunchStopped{Outcome::assertion};
    case Abort::Cause::trap:
    case Abort::Cause::bad_free:
      throw LaunchStopped{Outcome::trap};
    case Abort::Cause::stack_overflow:
      throw LaunchStopped{Outcome::stack_overflow};
    case Abort::Cause::not_in_mask:
    case Abort::Cause::bad_call:
    case Abort::Cause::bad_barrier:
      break;
  }
  throw LaunchStopped{Outcome::illegal_instruction};
}

}  // namespace casebook::simulator
