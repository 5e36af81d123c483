#include "simulator/checks/undefined/sites.hpp"

#include <algorithm>
#include <utility>

#include "simulator/checks/places.hpp"

namespace casebook::simulator::undefined {
namespace {

bool is_in_library_kernel(const Strand& strand) {
  for (const Activation* call = strand.activation; call != nullptr; call = call->caller) {
    if (!is_librarys(*call->function)) return false;
  }
  return true;
}

/// Under -G, a library's `a < b ? b : a` branches where an optimised build selects.
bool may_only_select(const Strand& strand, facts::UseKind kind) {
  return kind == facts::UseKind::branch && is_librarys(located_frames(strand).front());
}

}  // namespace

template <typename Describe>
std::uint32_t Sites::find(std::uint64_t key, const Strand& strand, Describe describe) {
  const auto [entry, is_new] = by_key_.try_emplace(key, static_cast<std::uint32_t>(sites_.size()));
  if (is_new) {
    Site& site = sites_.emplace_back(describe());
    site.is_in_library =
        std::ranges::all_of(site.frames, [](const auto& frame) { return is_librarys(frame); });
    // CUB's own kernels scan the unloaded end of a last tile, and store totals that nobody reads.
    // Its collectives add a thread's unset items and take them off again.
    const bool is_local = site.object && !site.object->is_shared();
    site.is_settled = site.is_in_library && (is_local || is_in_library_kernel(strand));
  }
  return sites_[entry->second].is_settled ? 0 : entry->second;
}

std::uint32_t Sites::of_read(const MemoryAccess& access, const ObjectShadow& object) {
  const Strand& strand = access.warp.running();
  const Launch& launch = access.warp.block().launch();
  const bool is_shared = access.space == evidence::Space::shared;
  const std::uint64_t address = access.base + access.offsets[first_lane(access.lanes)];
  // A generic pointer can bring one instruction to several objects.
  const std::uint64_t slot = is_shared ? 1 + address / address_space::shared_slot_size : 0;
  const std::uint64_t variant = slot ^ (slot == 1 ? launch.dynamic_shared_bytes << 8 : 0);
  return find(call_path_key(access.instruction, *strand.activation) ^ variant << 40, strand, [&] {
    Site site{.frames = located_frames(strand), .access = access.access, .size = access.size};
    if (is_shared) {
      site.object = shared_object(launch, address);
      if (object.writer != nullptr)
        site.writer = located_frames(*object.writer_function, *object.writer);
    } else {
      const Activation* owner = strand.activation;
      while (owner->memory.data() != access.storage) owner = owner->caller;
      site.object = {facts::MemoryObject::Kind::frame, access.base, owner->function->local_bytes};
    }
    return site;
  });
}

std::uint32_t Sites::of_shuffle(const Strand& strand) {
  return find(call_path_key(*strand.at, *strand.activation), strand,
              [&] { return Site{.frames = located_frames(strand)}; });
}

void Sites::use(const Warp& warp, const Strand& strand, unsigned lane, const Origin& origin,
                facts::UseKind kind) {
  Site& source = sites_[origin.site];
  if (origin.site == 0 || source.is_settled) return;
  if (source.is_in_library && may_only_select(strand, kind)) return;
  source.is_settled = true;
  if (!used_places_.insert(place_key(source.frames)).second) return;

  const Block& block = warp.block();
  facts::ValueUse use{kind, located_frames(strand), warp.thread(lane),
                      origin.state == Origin::State::computed};
  Waiting waiting{.block = &block,
                  .finding = {.kind = evidence::Kind::barrier,
                              .thread = block.warps()[origin.thread / warp_size].thread(
                                  origin.thread % warp_size),
                              .block = block.index()},
                  .site = findings_.kernel_site(block.launch(), source.frames)};
  if (source.object) {
    evidence::Finding& finding = waiting.finding;
    finding.kind = evidence::Kind::uninitialized;
    finding.space = source.object->is_shared() ? evidence::Space::shared : evidence::Space::local;
    finding.access = source.access;
    finding.size = source.size;
    // A shared variable's shadow starts at the base of its slot.
    finding.address = source.object->base / 16 * 16 + origin.detail;
    waiting.event = facts::UnwrittenValue{*source.object, source.writer, std::move(use)};
  } else {
    waiting.event = facts::OutsideShuffle{origin.detail, origin.thread % warp_size,
                                          origin.source_lane, std::move(use)};
  }
  waiting_.push_back(std::move(waiting));
}

void Sites::report(const Block* block) {
  for (Waiting& waiting : std::exchange(waiting_, {})) {
    if (block != nullptr && waiting.block != block) {
      waiting_.push_back(std::move(waiting));
    } else if (!findings_.has_raced(waiting.site.device_frames) && findings_.admit()) {
      findings_.report(std::move(waiting.finding), std::move(waiting.site),
                       std::move(waiting.event));
    }
  }
}

}  // namespace casebook::simulator::undefined
