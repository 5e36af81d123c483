// The forms of mbarrier that sm_80 has. Those of sm_90 leave a modifier or an operand over.
#include "simulator/machine/async/mbarrier.hpp"

#include <array>

#include "simulator/machine/instructions/memory_modifiers.hpp"
#include "simulator/machine/instructions/opcodes.hpp"
#include "simulator/machine/launch_stopped.hpp"
#include "simulator/machine/warp_access.hpp"

namespace casebook::simulator {
namespace {

/// Calls `operate(barrier, lanes)` for each barrier that the lanes name.
template <typename Operate>
void for_each_mbarrier(const Warp& warp, const Instruction& instruction, LaneMask lanes,
                       Operate operate) {
  for (WarpAccess access(warp, instruction, lanes); access.next();) {
    if (access.space() != evidence::Space::shared)
      abort_launch({warp, access.lanes(), Abort::Cause::mbarrier_not_shared});
    const MemoryAccess found = access.described();
    for (LaneMask left = access.lanes(); left != 0;) {
      const unsigned lead = first_lane(left);
      LaneMask fellows = 0;
      for (const unsigned lane : EachLane{left})
        fellows |= found.offsets[lane] == found.offsets[lead] ? lane_bit(lane) : 0;
      const std::uint64_t address = found.base + found.offsets[lead];
      Mbarriers& all = warp.block().mbarriers();
      operate(all.try_emplace(address, address, access.bytes(lead)).first->second, fellows);
      left &= ~fellows;
    }
  }
}

void execute_mbarrier_init(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  for_each_mbarrier(warp, instruction, lanes, [&](Mbarrier& barrier, LaneMask fellows) {
    barrier.initialise(warp, fellows, warp.read(instruction.sources()[1], first_lane(fellows)));
  });
}

void execute_mbarrier_inval(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  for_each_mbarrier(warp, instruction, lanes,
                    [](Mbarrier& barrier, LaneMask) { barrier.invalidate(); });
}

template <Mbarrier::Arriving form>
void execute_mbarrier_arrive(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  Lanes<Mbarrier::Arriving> arrivals;
  arrivals.fill(form);
  for (const unsigned lane : EachLane{form.must_not_end ? lanes : 0})
    arrivals[lane].count = static_cast<std::uint32_t>(warp.read(instruction.sources()[1], lane));
  for_each_mbarrier(warp, instruction, lanes, [&](Mbarrier& barrier, LaneMask fellows) {
    Lanes<std::uint64_t> tokens{};
    barrier.arrive(warp, fellows, arrivals, tokens);
    for (const Operand token : instruction.destinations()) {
      for (const unsigned lane : EachLane{fellows}) warp.write(token, lane, tokens[lane]);
    }
  });
}

template <bool by_parity>
void execute_mbarrier_test(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  LaneMask odd = 0;
  for (const unsigned lane : EachLane{lanes}) {
    const std::uint64_t given = warp.read(instruction.sources()[1], lane);
    odd |= (by_parity ? given % 2 != 0 : Mbarrier::is_of_odd_phase(given)) ? lane_bit(lane) : 0;
  }
  for_each_mbarrier(warp, instruction, lanes, [&](Mbarrier& barrier, LaneMask fellows) {
    const LaneMask passed = barrier.test(warp, fellows, odd);
    for (const unsigned lane : EachLane{fellows})
      warp.write(instruction.operands[0], lane, has_lane(passed, lane) ? 1 : 0);
    // Asking again is of no use before other threads have run.
    if (passed != fellows) warp.give_way();
  });
}

void take_mbarrier_modifiers(Decoder& decoder, Ordering ordering) {
  const ptx::StateSpace space = take_space(decoder);
  decoder.require(space == ptx::StateSpace::shared || space == ptx::StateSpace::generic);
  decoder.require(decoder.take_type().bytes == 8);
  decoder.instruction.ordering = ordering;
  if (ordering == Ordering::weak) return;
  decoder.instruction.scope = Scope::block;
  decoder.take(ordering == Ordering::acquire ? "acquire" : "release");
  decoder.take("cta");
}

Handler decode_mbarrier_init(Decoder& decoder) {
  take_mbarrier_modifiers(decoder, Ordering::weak);
  decoder.address(8);
  decoder.source(ptx::types::u32);
  return execute_mbarrier_init;
}

/// Like `init`, it has what it stores as its last source.
Handler decode_mbarrier_inval(Decoder& decoder) {
  take_mbarrier_modifiers(decoder, Ordering::weak);
  decoder.address(8);
  decoder.add_source(decoder.symbols().constant(0, 4));
  return execute_mbarrier_inval;
}

template <bool drops>
Handler decode_mbarrier_arrive(Decoder& decoder) {
  take_mbarrier_modifiers(decoder, Ordering::release);
  decoder.destination(ptx::types::u64);
  decoder.address(8);
  if (!decoder.take("noComplete"))
    return execute_mbarrier_arrive<Mbarrier::Arriving{.drops = drops}>;
  decoder.source(ptx::types::u32);
  return execute_mbarrier_arrive<Mbarrier::Arriving{.drops = drops, .must_not_end = true}>;
}

Handler decode_copy_arrival(Decoder& decoder) {
  take_mbarrier_modifiers(decoder, Ordering::release);
  decoder.address(8);
  if (decoder.take("noinc"))
    return execute_mbarrier_arrive<Mbarrier::Arriving{.follows_copies = true}>;
  return execute_mbarrier_arrive<Mbarrier::Arriving{.follows_copies = true, .is_extra = true}>;
}

Handler decode_mbarrier_test(Decoder& decoder) {
  take_mbarrier_modifiers(decoder, Ordering::acquire);
  const bool by_parity = decoder.take("parity");
  decoder.destination(ptx::types::pred);
  decoder.address(8);
  decoder.source(by_parity ? ptx::types::u32 : ptx::types::u64);
  return by_parity ? execute_mbarrier_test<true> : execute_mbarrier_test<false>;
}

Handler decode_pending_count(Decoder& decoder) {
  decoder.require(decoder.take_type().bytes == 8);
  decoder.destination(ptx::types::u32);
  decoder.source(ptx::types::u64);
  return [](Warp& warp, const Instruction& instruction, LaneMask lanes) {
    for (const unsigned lane : EachLane{lanes}) {
      warp.write(instruction.operands[0], lane,
                 Mbarrier::pending_count(warp.read(instruction.operands[1], lane)));
    }
  };
}

constexpr auto mbarrier_table = std::to_array<OpcodeRow>({
    {"mbarrier.init", Domain::any, Opcode::mbarrier_set, decode_mbarrier_init},
    {"mbarrier.inval", Domain::any, Opcode::mbarrier_set, decode_mbarrier_inval},
    {"mbarrier.arrive", Domain::any, Opcode::mbarrier_arrive, decode_mbarrier_arrive<false>},
    {"mbarrier.arrive_drop", Domain::any, Opcode::mbarrier_arrive, decode_mbarrier_arrive<true>},
    {"cp.async.mbarrier.arrive", Domain::any, Opcode::mbarrier_arrive, decode_copy_arrival},
    {"mbarrier.test_wait", Domain::any, Opcode::mbarrier_test, decode_mbarrier_test},
    {"mbarrier.pending_count", Domain::any, Opcode::compute, decode_pending_count},
});

}  // namespace

std::span<const OpcodeRow> mbarrier_opcodes() { return mbarrier_table; }

}  // namespace casebook::simulator
