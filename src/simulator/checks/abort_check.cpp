// Instructions that end the launch: a failed assertion, a trap, a wrong mask and their kin.
#include <utility>

#include "simulator/checks/check_factories.hpp"
#include "simulator/checks/crowd.hpp"
#include "simulator/checks/places.hpp"

namespace casebook::simulator {
namespace {

evidence::Kind kind_of(Abort::Cause cause) {
  switch (cause) {
    case Abort::Cause::assertion:
      return evidence::Kind::assertion;
    case Abort::Cause::trap:
      return evidence::Kind::trap;
    case Abort::Cause::mbarrier_not_shared:
    case Abort::Cause::mbarrier_unset:
    case Abort::Cause::mbarrier_invalidated:
    case Abort::Cause::mbarrier_overwritten:
    case Abort::Cause::mbarrier_count:
    case Abort::Cause::mbarrier_overrun:
    case Abort::Cause::not_in_mask:
    case Abort::Cause::bad_barrier:
    case Abort::Cause::partial_warp:
      return evidence::Kind::barrier;
    case Abort::Cause::tile_pointer_misaligned:
    case Abort::Cause::tile_stride_misaligned:
      return evidence::Kind::misaligned;
    case Abort::Cause::tile_pointers_differ:
    case Abort::Cause::tile_strides_differ:
    case Abort::Cause::tile_in_local_memory:
    case Abort::Cause::stack_overflow:
    case Abort::Cause::bad_call:
    case Abort::Cause::bad_free:
    case Abort::Cause::copy_source_size:
      break;
  }
  return evidence::Kind::other;
}

class AbortCheck final : public RareEventCheck {
 public:
  explicit AbortCheck(Findings findings) : findings_(findings) {}

  void on_abort(const Abort& abort) override {
    constexpr std::size_t frames_kept = 32;
    if (!findings_.admit()) return;
    const Block& block = abort.warp.block();
    evidence::Frames frames = located_frames(abort.warp.running());
    if (abort.cause == Abort::Cause::stack_overflow && frames.size() > frames_kept) {
      frames.erase(frames.begin() + frames_kept - 1, frames.end() - 1);
    }
    findings_.report({.kind = kind_of(abort.cause),
                      .thread = abort.warp.thread(first_lane(abort.lanes)),
                      .block = block.index()},
                     findings_.kernel_site(block.launch(), std::move(frames)),
                     facts::Abort{.cause = abort.cause,
                                  .threads = threads_of(abort.warp, abort.lanes),
                                  .condition = abort.text,
                                  .value = abort.value,
                                  .call_depth = abort.warp.running().activation->depth,
                                  .other = abort.other});
  }

 private:
  Findings findings_;
};

}  // namespace

std::unique_ptr<Observer> make_abort_check(Findings findings) {
  return std::make_unique<AbortCheck>(findings);
}

}  // namespace casebook::simulator
