// Accesses that are out of bounds, misaligned, or to memory whose life has ended.
#include <fmt/format.h>

#include <utility>

#include "evidence/function_name.hpp"
#include "evidence/names.hpp"
#include "simulator/checks/check_factories.hpp"
#include "simulator/checks/phrases.hpp"
#include "simulator/checks/places.hpp"
#include "simulator/trace/fault_story.hpp"
#include "support/text.hpp"

namespace casebook::simulator {
namespace {

evidence::Kind kind_of(BadAccess::Cause cause) {
  switch (cause) {
    case BadAccess::Cause::outside:
      return evidence::Kind::out_of_bounds;
    case BadAccess::Cause::misaligned:
      return evidence::Kind::misaligned;
    case BadAccess::Cause::released:
      return evidence::Kind::use_after_free;
    case BadAccess::Cause::dead_frame:
      return evidence::Kind::dead_frame;
    case BadAccess::Cause::read_only:
      break;
  }
  return evidence::Kind::other;
}

/// What the finding's fields cannot say; empty if there is nothing.
std::string detail_of(const BadAccess& bad) {
  if (bad.cause == BadAccess::Cause::read_only) return "Kernels can only read this memory.";
  if (bad.cause == BadAccess::Cause::dead_frame) {
    const DeadFrame* dead = bad.dead_frame;
    if (dead == nullptr) return "The address is in the stack frame of a call that has returned.";
    return fmt::format(
        "The address is in the stack frame of {}, which returned at {}.",
        evidence::short_name(dead->function->name()),
        file_and_line(located_frames(*dead->function, *dead->return_instruction).front()));
  }
  if (bad.cause != BadAccess::Cause::outside || bad.object_base == 0) return "";
  if (bad.space == evidence::Space::shared) {
    return fmt::format("The nearest object is {}.",
                       phrases::shared_object(bad.warp.block().launch(), bad.object_base));
  }
  if (bad.allocation == nullptr) return "The nearest object is a stack frame of this thread.";
  if (!bad.allocation->live) return "The nearest allocation has been freed.";
  if (bad.allocation->name.empty()) return "";
  return fmt::format("The nearest object is {}.", phrases::allocation(*bad.allocation));
}

class BadAccessCheck final : public RareEventCheck {
 public:
  BadAccessCheck(Findings findings, const trace::Tracer* tracer)
      : findings_(findings), tracer_(tracer) {}

  void on_launch_begin(const Launch&) override { is_first_ = true; }

  void on_bad_access(const BadAccess& bad) override {
    if (!findings_.admit()) return;
    const Block& block = bad.warp.block();
    evidence::Site site =
        findings_.kernel_site(block.launch(),
                              fmt::format("Invalid {} {} of size {}", phrases::space(bad.space),
                                          evidence::name_of(bad.access), counted(bad.size, "byte")),
                              located_frames(bad.warp.running()));
    if (std::string detail = detail_of(bad); !detail.empty()) site.details = {std::move(detail)};
    if (bad.allocation != nullptr) findings_.relate(site, *bad.allocation);
    if (tracer_ != nullptr && std::exchange(is_first_, false)) {
      site.trace = trace::explain(bad, *tracer_, findings_);
    }

    evidence::Finding finding{.kind = kind_of(bad.cause),
                              .space = bad.space,
                              .access = bad.access,
                              .size = bad.size,
                              .thread = bad.warp.thread(bad.lane),
                              .block = block.index(),
                              .address = bad.address};
    if (bad.object_base != 0 && bad.cause != BadAccess::Cause::dead_frame) {
      finding.nearest = position_against(bad.address, bad.object_base, bad.object_size);
    }
    findings_.report(std::move(finding), std::move(site));
  }

 private:
  Findings findings_;
  const trace::Tracer* tracer_;
  bool is_first_ = true;  ///< the other lanes of the instruction would tell the same story
};

}  // namespace

std::unique_ptr<Observer> make_bad_access_check(Findings findings, const trace::Tracer* tracer) {
  return std::make_unique<BadAccessCheck>(findings, tracer);
}

}  // namespace casebook::simulator
