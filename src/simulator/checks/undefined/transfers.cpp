#include "simulator/checks/undefined/transfers.hpp"

#include <algorithm>
#include <bit>

namespace casebook::simulator::undefined {

Shadow Transfer::read(const Target& target, unsigned lane, std::uint64_t offset,
                      std::uint32_t size) const {
  offset += target.offsets[lane] + target.shift;
  Shadow shadow = target.memory.read(lane, offset, size);
  if (shadow.bits == 0 || shadow.origin.site != 0) return shadow;
  if (target.object == nullptr) return {};
  const std::uint32_t site = sites.of_read(*target.access, *target.object);
  if (site == 0) return {};
  const std::uint64_t first = offset + std::countr_zero(shadow.bits) / 8;
  const std::uint64_t reach = std::min<std::uint64_t>(
      std::max<std::uint64_t>(target.object->reach, target.access->size), 16);
  shadow.origin = {.site = site,
                   .detail = static_cast<std::uint32_t>(first),
                   .thread = static_cast<std::uint16_t>(warp.index() * warp_size + lane),
                   .state = target.memory.is_padding(lane, first, reach) ? Origin::State::padding
                                                                         : Origin::State::copied};
  return shadow;
}

Shadow Transfer::source(std::size_t index, unsigned lane) const {
  const WarpShadow* value = call.find(instruction.sources()[index], lane_bit(lane));
  if (value == nullptr) return {};
  return {value->each[lane].bits & low_bytes(instruction.type.bytes), value->each[lane].origin};
}

void Transfer::load(const Target& target) const {
  const std::uint32_t size = instruction.type.bytes;
  for (std::uint32_t element = 0; element < instruction.elements; ++element) {
    WarpShadow value;
    for (const unsigned lane : EachLane{lanes}) {
      Shadow shadow = read(target, lane, element * size, size);
      if (instruction.type.is_signed() && shadow.bits >> (8 * size - 1) != 0)
        shadow.bits |= ~low_bytes(size);
      value.set(lane, shadow);
    }
    call.assign(instruction.operands[element], lanes, value);
  }
}

void Transfer::store(const Target& target) const {
  const std::uint32_t size = instruction.type.bytes;
  const std::size_t first = instruction.sources().size() - instruction.elements;
  for (std::uint32_t element = 0; element < instruction.elements; ++element) {
    for (const unsigned lane : EachLane{lanes}) {
      const std::uint64_t offset = target.offsets[lane] + target.shift + element * size;
      Shadow shadow = source(first + element, lane);
      // Setting a bit field puts the other bits back where they were, as unwritten as before.
      const bool is_put_back = target.object != nullptr && shadow.origin.detail - offset < size &&
                               shadow.origin.state != Origin::State::computed &&
                               shadow.bits != low_bytes(size);
      if (is_put_back) shadow.origin = {};
      target.memory.write(lane, offset, size, shadow);
    }
  }
}

void Transfer::update(const Target& target) const {
  const std::uint32_t size = instruction.type.bytes;
  WarpShadow results;
  for (const unsigned lane : EachLane{lanes}) {
    Shadow value = read(target, lane, 0, size);
    results.set(lane, value);
    // These settle some of the bits, or all.
    const std::uint64_t operand = warp.read(instruction.sources()[1], lane);
    if (instruction.update == AtomicUpdate::exchange) value = {};
    if (instruction.update == AtomicUpdate::bit_and) value.bits &= operand;
    if (instruction.update == AtomicUpdate::bit_or) value.bits &= ~operand;
    for (std::size_t n = 1; n < instruction.sources().size(); ++n) value.join(source(n, lane));
    if (instruction.update != AtomicUpdate::exchange) value.origin.state = Origin::State::computed;
    target.memory.write(lane, target.offsets[lane] + target.shift, size, value);
  }
  for (const Operand destination : instruction.destinations())
    call.assign(destination, lanes, results);
}

void Transfer::print(const Target& target, std::uint32_t size) const {
  for (const unsigned lane : EachLane{lanes}) {
    if (const Shadow shadow = read(target, lane, 0, size); shadow.bits != 0)
      sites.use(warp, warp.running(), lane, shadow.origin, facts::UseKind::argument);
  }
}

void Transfer::publish() const {
  for (std::size_t n = 1; n < instruction.sources().size(); ++n) {
    const WarpShadow* value = call.find(instruction.sources()[n], lanes);
    if (value == nullptr) continue;
    for (const unsigned lane : EachLane{value->lanes & lanes}) {
      const Shadow shadow = source(n, lane);
      const bool is_excused =
          instruction.opcode == Opcode::store && shadow.origin.state == Origin::State::padding;
      if (shadow.bits != 0 && !is_excused)
        sites.use(warp, warp.running(), lane, shadow.origin, facts::UseKind::result);
    }
  }
}

}  // namespace casebook::simulator::undefined
