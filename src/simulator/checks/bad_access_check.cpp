// Accesses that are out of bounds, misaligned, or to memory whose life has ended.
#include <utility>

#include "simulator/checks/check_factories.hpp"
#include "simulator/checks/places.hpp"
#include "simulator/trace/fault_facts.hpp"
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

/// Before sm_80, cooperative groups keep a wide tile's scratch memory behind a pointer that is null
/// unless the kernel gives them some. So correct code for a newer GPU faults as we build it.
void refuse_tile_without_memory(const BadAccess& bad) {
  constexpr std::uint64_t largest_scratch = 4096;
  if (bad.address >= largest_scratch) return;
  const evidence::Frames frames = located_frames(bad.warp.running());
  const evidence::Frame* const own = program_judge().user_frame(frames);
  for (const evidence::Frame& frame : frames) {
    if (&frame == own) return;
    if (!contains(frame.function, "__static_size_multi_warp_tile_base")) continue;
    throw Unsupported("a tile of over 32 threads with no cg::block_tile_memory, which needs sm_80",
                      frames);
  }
}

class BadAccessCheck final : public RareEventCheck {
 public:
  BadAccessCheck(Findings findings, const trace::Tracer* tracer)
      : findings_(findings), tracer_(tracer) {}

  void on_launch_begin(const Launch&) override { is_first_ = true; }

  void on_bad_access(const BadAccess& bad) override {
    refuse_tile_without_memory(bad);
    if (!findings_.admit()) return;
    const Block& block = bad.warp.block();
    const bool is_first = std::exchange(is_first_, false);
    facts::BadAccess known =
        trace::facts_of(bad, is_first ? tracer_ : nullptr, findings_.symbolize());
    evidence::Site site = findings_.kernel_site(block.launch(), located_frames(bad.warp.running()));
    if (known.nearest) relate(site, *known.nearest);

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
    findings_.report(std::move(finding), std::move(site), std::move(known),
                     is_first ? Findings::Story::fresh : Findings::Story::repeated);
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
