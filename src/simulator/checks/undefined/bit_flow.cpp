#include "simulator/checks/undefined/bit_flow.hpp"

#include "simulator/machine/loops.hpp"

namespace casebook::simulator::undefined {
namespace {

constexpr std::uint64_t whole = ~std::uint64_t{0};

bool only_copies(const Instruction& instruction) {
  switch (instruction.opcode) {
    case Opcode::move:
    case Opcode::select:
    case Opcode::bit_and:
    case Opcode::bit_or:
    case Opcode::shift_left:
    case Opcode::shift_right:
    case Opcode::rearrange_bits:
      return true;
    case Opcode::convert:
      return instruction.type.is_integer() && instruction.source_type.is_integer() &&
             !instruction.saturates;
    default:
      return false;
  }
}

bool compares_integers(const Instruction& instruction) {
  return instruction.comparison != Comparison::none && instruction.source_type.is_integer();
}

bool tests_equality(const Instruction& instruction) {
  return instruction.comparison == Comparison::equal ||
         instruction.comparison == Comparison::not_equal;
}

/// Whether the extremes of the undefined bits show all that they can change.
bool suits_trials(const Instruction& instruction) {
  if (instruction.comparison != Comparison::none)
    return compares_integers(instruction) && !tests_equality(instruction);
  if (instruction.opcode == Opcode::compute)
    return instruction.type.family == ptx::Type::Family::bits;
  return instruction.opcode == Opcode::bit_xor || instruction.opcode == Opcode::bit_not ||
         (only_copies(instruction) && instruction.opcode != Opcode::select);
}

/// One lane's sources.
struct Inputs {
  const Warp& warp;
  const Instruction& instruction;
  unsigned lane;
  std::array<Shadow, Instruction::max_operands> shadows{};

  std::uint64_t value(std::size_t n) const { return warp.read(instruction.sources()[n], lane); }
  bool is_zero(std::size_t n) const { return shadows[n].bits == 0 && value(n) == 0; }
  Shadow joined() const {
    Shadow all;
    for (std::size_t n = 0; n < instruction.sources().size(); ++n) all.join(shadows[n]);
    return all;
  }
};

Shadow selected(const Inputs& inputs) {
  if (inputs.shadows[2].bits == 0) return inputs.shadows[inputs.value(2) != 0 ? 0 : 1];
  return {inputs.shadows[0].bits | inputs.shadows[1].bits | (inputs.value(0) ^ inputs.value(1)),
          inputs.shadows[2].origin};
}

Shadow computed(Inputs& inputs) {
  const Instruction& instruction = inputs.instruction;
  const Opcode opcode = instruction.opcode;
  const bool is_integer = instruction.type.is_integer();
  const bool multiplies = opcode == Opcode::multiply || opcode == Opcode::multiply_add;
  // Not for floats, where the undefined factor can be a NaN.
  if (multiplies && is_integer && (inputs.is_zero(0) || inputs.is_zero(1)))
    inputs.shadows[0] = inputs.shadows[1] = {};
  const auto [bits, origin] = inputs.joined();
  if (bits == 0) return {};

  if (compares_integers(instruction) && instruction.combiner == Combiner::none) {
    const std::uint64_t known = ~bits & low_bytes(instruction.source_type.bytes);
    return {((inputs.value(0) ^ inputs.value(1)) & known) != 0 ? 0 : whole, origin};
  }
  const bool carries_upwards = opcode == Opcode::add || opcode == Opcode::subtract ||
                               opcode == Opcode::negate ||
                               (multiplies && instruction.product != ProductPart::high);
  if (is_integer && carries_upwards) return {bits | (0 - bits), origin};
  if (instruction.type.family == ptx::Type::Family::half_pair && opcode != Opcode::convert)
    return {((bits & 0xffff) != 0 ? 0xffffU : 0) | (bits >> 16 != 0 ? 0xffff'0000 : 0), origin};
  return {whole, origin};
}

}  // namespace

void BitFlow::follow(const Warp& warp, const Instruction& instruction, LaneMask lanes,
                     CallShadow& call) {
  const std::span<const Operand> operands = instruction.sources();
  Sources sources{};
  LaneMask affected = 0;
  for (std::size_t n = 0; n < operands.size(); ++n) {
    sources[n] = call.find(operands[n], lanes);
    if (sources[n] != nullptr) affected |= sources[n]->lanes & lanes;
  }
  if (affected == 0) {
    for (const Operand destination : instruction.destinations()) call.define(destination, lanes);
    return;
  }

  const bool is_tried = suits_trials(instruction);
  WarpShadow result;
  for (const unsigned lane : EachLane{affected}) {
    Inputs inputs{warp, instruction, lane};
    for (std::size_t n = 0; n < operands.size(); ++n) {
      if (sources[n] != nullptr) inputs.shadows[n] = sources[n]->at(lane);
    }
    Shadow shadow = is_tried                               ? inputs.joined()
                    : instruction.opcode == Opcode::select ? selected(inputs)
                                                           : computed(inputs);
    if (!only_copies(instruction)) shadow.origin.state = Origin::State::computed;
    result.set(lane, shadow);
  }
  if (!is_tried) {
    for (const Operand destination : instruction.destinations())
      call.assign(destination, lanes, result);
    return;
  }
  const Results changed = changed_by_trials(warp, instruction, affected, sources);
  for (std::size_t n = 0; n < instruction.destination_count; ++n) {
    for (const unsigned lane : EachLane{affected})
      result.set(lane, {changed[n][lane], result.each[lane].origin});
    call.assign(instruction.operands[n], lanes, result);
  }
}

BitFlow::Results BitFlow::changed_by_trials(const Warp& warp, const Instruction& instruction,
                                            LaneMask lanes, const Sources& sources) {
  constexpr std::uint32_t register_bytes = sizeof(Lanes<std::uint64_t>);
  const Function& function = *warp.running().activation->function;
  spare_call_.function = &function;
  spare_call_.registers.resize(Instruction::max_operands * register_bytes);
  spare_.select(spare_call_);
  Instruction trial = instruction;
  for (std::uint32_t n = 0; n < trial.operand_count; ++n)
    trial.operands[n] = {n * register_bytes, Operand::Bank::registers, trial.operands[n].bytes};

  // A signed number is least with its sign bit set.
  const bool is_signed = compares_integers(instruction) && instruction.source_type.is_signed();
  const std::uint64_t least = is_signed ? 1ULL << (8 * instruction.source_type.bytes - 1) : 0;
  const auto run = [&](unsigned raised) {
    for (std::size_t n = 0; n < instruction.sources().size(); ++n) {
      const std::uint64_t pattern = (raised >> n & 1U) != 0 ? ~least : least;
      for (const unsigned lane : EachLane{lanes}) {
        const std::uint64_t bits = sources[n] != nullptr ? sources[n]->at(lane).bits : 0;
        spare_.write(trial.sources()[n], lane,
                     (warp.read(instruction.sources()[n], lane) & ~bits) | (pattern & bits));
      }
    }
    own_handler(function, instruction)(spare_, trial, lanes);
    Results results{};
    for (std::size_t n = 0; n < trial.destination_count; ++n) {
      for (const unsigned lane : EachLane{lanes})
        results[n][lane] = spare_.read(trial.operands[n], lane);
    }
    return results;
  };

  unsigned undefined_sources = 0;
  for (std::size_t n = 0; n < sources.size(); ++n)
    undefined_sources |= sources[n] != nullptr ? 1U << n : 0;
  const Results lowest = run(0);
  Results changed{};
  for (unsigned raised = undefined_sources; raised != 0;
       raised = (raised - 1) & undefined_sources) {
    const Results results = run(raised);
    for (std::size_t n = 0; n < trial.destination_count; ++n) {
      for (const unsigned lane : EachLane{lanes})
        changed[n][lane] |= results[n][lane] ^ lowest[n][lane];
    }
  }
  return changed;
}

}  // namespace casebook::simulator::undefined
