#include "simulator/trace/fault_facts.hpp"

#include <optional>

#include "simulator/checks/places.hpp"
#include "simulator/machine/machine.hpp"
#include "simulator/trace/address_chain.hpp"

namespace casebook::simulator::trace {
namespace {

std::optional<MemoryObject> nearest_object(const BadAccess& bad, const Symbolize& symbolize) {
  if (bad.allocation != nullptr) return object_of(*bad.allocation, symbolize);
  if (bad.object_base == 0) return std::nullopt;
  if (bad.space != evidence::Space::shared) {
    return MemoryObject{MemoryObject::Kind::frame, bad.object_base, bad.object_size};
  }
  MemoryObject shared = shared_object(bad.warp.block().launch(), bad.object_base);
  shared.size = bad.object_size;
  return shared;
}

bool is_allocated_space(evidence::Space space) {
  return space != evidence::Space::shared && space != evidence::Space::local;
}

/// The object that the base pointer names, if that is known; else the nearest.
std::optional<MemoryObject> intended_object(const BadAccess& bad, const Value* pointer,
                                            const Symbolize& symbolize) {
  if (bad.space == evidence::Space::local && pointer == nullptr) return std::nullopt;
  if (is_allocated_space(bad.space)) {
    const DeviceMemory& memory = bad.warp.block().machine().memory();
    const Allocation* named = pointer != nullptr ? memory.find(pointer->bits) : nullptr;
    if (named != nullptr) return object_of(*named, symbolize);
    const bool is_near_null = bad.address < address_space::functions.base;
    if (bad.allocation == nullptr || is_near_null) return std::nullopt;
  }
  return nearest_object(bad, symbolize);
}

void follow_wrong_address(const BadAccess& bad, const AddressChain& chain,
                          const Symbolize& symbolize, evidence::facts::BadAccess& facts) {
  const Value* pointer = chain.base_pointer();
  facts.pointer_is_null = pointer != nullptr && pointer->bits == 0;
  facts.pointer = chain.base_name();
  facts.intended = intended_object(bad, pointer, symbolize);

  Blame blame;
  if (bad.cause == BadAccess::Cause::outside) {
    blame = chain.losses(Suspicion::any_loss);
    const std::uint64_t meant = bad.address + blame.address_error;
    const Allocation* holder = bad.warp.block().machine().memory().find(meant);
    if (facts.intended && is_allocated_space(bad.space) && holder != nullptr &&
        meant != bad.address) {
      facts.intended = object_of(*holder, symbolize);
    }
    if (facts.intended && facts.intended->holds(meant, bad.size)) {
      facts.lossless_address = meant;
    } else {
      blame = chain.losses(Suspicion::plain_mistakes);
    }
  }
  facts.address = chain.slice(blame, symbolize);
}

}  // namespace

evidence::facts::BadAccess facts_of(const BadAccess& bad, const Tracer* tracer,
                                    const Symbolize& symbolize) {
  evidence::facts::BadAccess facts{.cause = bad.cause, .nearest = nearest_object(bad, symbolize)};
  if (bad.cause == BadAccess::Cause::misaligned && bad.space == evidence::Space::shared &&
      bad.object_base % bad.size != 0) {
    facts.packing = packing_at(bad.warp.block().launch(), bad.address);
  }
  if (const DeadFrame* dead = bad.dead_frame) {
    facts.returned_call = {
        .heading = dead->function->heading(),
        .address_taken = tracer != nullptr ? AddressChain(*tracer, bad.warp, bad.lane).where_taken()
                                           : std::nullopt,
        .returned = located_frames(*dead->function, *dead->return_instruction).front(),
        .call = located_frames(*dead->caller, *dead->call)};
  }
  const bool has_ended =
      bad.cause == BadAccess::Cause::dead_frame || bad.cause == BadAccess::Cause::released;
  if (tracer != nullptr && !has_ended) {
    follow_wrong_address(bad, AddressChain(*tracer, bad.warp, bad.lane), symbolize, facts);
  }
  return facts;
}

}  // namespace casebook::simulator::trace
