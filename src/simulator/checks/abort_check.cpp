// Instructions that end the launch: a failed assertion, a trap, a wrong mask and their kin.
#include <fmt/format.h>

#include <vector>

#include "evidence/names.hpp"
#include "simulator/checks/check_factories.hpp"
#include "simulator/checks/phrases.hpp"
#include "simulator/checks/places.hpp"

namespace casebook::simulator {
namespace {

struct AbortWords {
  evidence::Kind kind;
  std::string title;
  std::string detail;
};

AbortWords words_for(const Abort& abort) {
  using evidence::Kind;
  const std::string value = evidence::format_address(abort.value);
  switch (abort.cause) {
    case Abort::Cause::assertion:
      return {Kind::assertion, "Assertion failed", fmt::format("`{}` is false.", abort.text)};
    case Abort::Cause::trap:
      return {Kind::trap, "Trap", "The thread ran a trap instruction, which ends the kernel."};
    case Abort::Cause::stack_overflow:
      return {Kind::other, "Stack overflow",
              fmt::format("The calls are nested {} deep.", abort.warp.running().activation->depth)};
    case Abort::Cause::not_in_mask:
      return {Kind::barrier, "Warp operation whose mask leaves out the calling thread",
              fmt::format("Lane {0} passes the mask 0x{1:08x}, in which bit {0} is not set. Every "
                          "lane that takes part must name itself.",
                          first_lane(abort.lanes), abort.value)};
    case Abort::Cause::bad_call:
      return {Kind::other, "Call through an invalid function pointer",
              fmt::format("No device function has the address {}.", value)};
    case Abort::Cause::bad_free:
      return {Kind::other, "Invalid free in a kernel",
              fmt::format("{} is not the start of a live allocation of the device heap.", value)};
    case Abort::Cause::bad_barrier:
      break;
  }
  return {Kind::barrier, "Barrier with invalid arguments",
          "Its number must be below 16, and its thread count a multiple of 32."};
}

/// The lanes that the mask names, beside those that it wrongly leaves out.
std::string mask_story(const Abort& abort) {
  std::vector<LaneMask> lanes(abort.warp.index() + 1);
  lanes.back() = static_cast<LaneMask>(abort.value);
  const std::string named = abort.value == 0 ? "no thread" : phrases::threads(lanes);
  lanes.back() = abort.lanes;
  return fmt::format(" The mask names {}. Left out of their own masks: {}.", named,
                     phrases::threads(lanes));
}

class AbortCheck final : public RareEventCheck {
 public:
  explicit AbortCheck(Findings findings) : findings_(findings) {}

  void on_abort(const Abort& abort) override {
    constexpr std::size_t frames_kept = 32;
    if (!findings_.admit()) return;
    const Block& block = abort.warp.block();
    const AbortWords words = words_for(abort);
    evidence::Frames frames = located_frames(abort.warp.running());
    if (abort.cause == Abort::Cause::stack_overflow && frames.size() > frames_kept) {
      frames.erase(frames.begin() + frames_kept - 1, frames.end() - 1);
    }
    evidence::Site site = findings_.kernel_site(block.launch(), words.title, std::move(frames));
    site.details = {words.detail};
    if (abort.cause == Abort::Cause::not_in_mask) {
      site.trace = {{.where = shown_frame(site.device_frames),
                     .text = words.detail + mask_story(abort),
                     .values = {count_value("lane", first_lane(abort.lanes)),
                                {"mask", evidence::ValueType::address, 32, abort.value}}}};
    }
    findings_.report({.kind = words.kind,
                      .thread = abort.warp.thread(first_lane(abort.lanes)),
                      .block = block.index()},
                     std::move(site));
  }

 private:
  Findings findings_;
};

}  // namespace

std::unique_ptr<Observer> make_abort_check(Findings findings) {
  return std::make_unique<AbortCheck>(findings);
}

}  // namespace casebook::simulator
