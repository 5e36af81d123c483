// Accesses that are out of bounds, misaligned, or to memory whose life has ended.
#include <utility>

#include "simulator/checks/check_factories.hpp"
#include "simulator/checks/places.hpp"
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

std::optional<facts::MemoryObject> nearest_object(const BadAccess& bad, const Findings& findings) {
  if (bad.allocation != nullptr) return findings.object_of(*bad.allocation);
  if (bad.object_base == 0) return std::nullopt;
  if (bad.space != evidence::Space::shared) {
    return facts::MemoryObject{facts::MemoryObject::Kind::frame, bad.object_base, bad.object_size};
  }
  facts::MemoryObject shared = shared_object(bad.warp.block().launch(), bad.object_base);
  shared.size = bad.object_size;
  return shared;
}

facts::BadAccess facts_of(const BadAccess& bad, const Findings& findings) {
  facts::BadAccess known{.cause = bad.cause, .nearest = nearest_object(bad, findings)};
  // A global address may have come from any allocation, until a trace shows which.
  if (bad.space == evidence::Space::shared ||
      (known.nearest && known.nearest->holds(bad.address, 1))) {
    known.intended = known.nearest;
  }
  if (bad.cause == BadAccess::Cause::misaligned && bad.space == evidence::Space::shared &&
      bad.object_base % bad.size != 0) {
    known.packing = packing_at(bad.warp.block().launch(), bad.address);
  }
  if (const DeadFrame* dead = bad.dead_frame) {
    known.returned_call = {
        .heading = dead->function->heading(),
        .returned = located_frames(*dead->function, *dead->return_instruction).front(),
        .call = located_frames(*dead->caller, *dead->call)};
  }
  return known;
}

class BadAccessCheck final : public RareEventCheck {
 public:
  explicit BadAccessCheck(Findings findings) : findings_(findings) {}

  void on_launch_begin(const Launch&) override { is_first_ = true; }

  void on_bad_access(const BadAccess& bad) override {
    refuse_tile_without_memory(bad);
    if (!findings_.admit()) return;
    const Block& block = bad.warp.block();
    const bool is_first = std::exchange(is_first_, false);
    facts::BadAccess known = facts_of(bad, findings_);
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
  bool is_first_ = true;  ///< the other lanes of the instruction would tell the same story
};

}  // namespace

std::unique_ptr<Observer> make_bad_access_check(Findings findings) {
  return std::make_unique<BadAccessCheck>(findings);
}

}  // namespace casebook::simulator
