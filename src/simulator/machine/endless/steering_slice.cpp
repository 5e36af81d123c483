#include "simulator/machine/endless/steering_slice.hpp"

#include <bit>
#include <cstring>
#include <utility>

namespace casebook::simulator {
namespace {

/// A function's register by its offset or, with no function, a Channel.
using ValueHolder = std::pair<const Function*, std::uint32_t>;

/// The ways by which a value passes between instructions, besides registers and addressed memory.
/// Each kind of Meeting has one, from `first_meeting` on.
enum class Channel : std::uint8_t { carry, parameters, first_meeting };

ValueHolder holder_of(Channel channel, Meeting meeting = {}) {
  return {nullptr, static_cast<std::uint32_t>(channel) + static_cast<std::uint32_t>(meeting)};
}

/// With `into`, those that the instruction feeds; else those that feed it.
std::vector<ValueHolder> channels_of(const Instruction& instruction, bool into) {
  std::vector<ValueHolder> channels;
  if (into ? instruction.writes_carry : instruction.reads_carry)
    channels.push_back(holder_of(Channel::carry));
  if (instruction.named == Instruction::Named::frame_parameter &&
      into == instruction.effects.writes_memory()) {
    channels.push_back(holder_of(Channel::parameters));
  }
  // Threads at different instructions can exchange values.
  if (instruction.effects.steers() && instruction.effects.sync != Effects::Sync::none)
    channels.push_back(holder_of(Channel::first_meeting, instruction.meeting));
  return channels;
}

/// The sources that steer whatever becomes of the result.
std::span<const Operand> steering_sources(const Instruction& instruction) {
  const std::span<const Operand> sources = instruction.sources();
  if (instruction.effects.flow != Effects::Flow::next) return sources;
  if (instruction.opcode == Opcode::async_copy) return sources;
  if (instruction.opcode == Opcode::barrier) return sources.first(2);
  if (instruction.meeting == Meeting::matrix) return {};
  if (instruction.effects.steers()) return sources.last(1);
  return sources.first(instruction.is_address(0) ? 1 : 0);
}

constexpr std::uint64_t all_bits = ~0ULL;

/// The bits of its sources that those bits of the result depend on.
std::uint64_t source_bits(const Instruction& instruction, const Function& function,
                          std::uint64_t result_bits) {
  const std::uint64_t and_below = result_bits == 0 ? 0 : all_bits >> std::countl_zero(result_bits);
  const std::span<const Operand> sources = instruction.sources();
  if (!instruction.type.is_integer() || instruction.saturates || instruction.writes_carry)
    return all_bits;
  switch (instruction.opcode) {
    case Opcode::add:
    case Opcode::subtract:
      return and_below;
    case Opcode::move:
      return sources.size() == 1 && instruction.destination_count == 1 ? result_bits : all_bits;
    case Opcode::convert: {
      // A narrow source is read from a wider register, and its top bit may fill the rest.
      const ptx::Type from = instruction.source_type;
      return from.is_integer() ? and_below & all_bits >> (64 - 8 * from.bytes) : all_bits;
    }
    case Opcode::bit_and:
      if (sources[1].bank == Operand::Bank::constants) {
        std::uint64_t mask = 0;
        std::memcpy(&mask, function.constants.data() + sources[1].offset, sources[1].bytes);
        return result_bits & mask;
      }
      return result_bits;
    default:
      return all_bits;
  }
}

}  // namespace

bool SteeringSlice::update() {
  if (!std::exchange(is_stale_, false)) return false;
  included_.clear();
  std::map<ValueHolder, SteeringRegister> needed;
  std::vector<ValueHolder> pending;
  const auto need_bits = [&](ValueHolder holder, Operand operand, std::uint64_t bits) {
    SteeringRegister& known = needed[holder];
    if ((bits & ~known.bits) != 0) pending.push_back(holder);
    known = {operand, known.bits | bits};
  };
  const auto need = [&](const Function* function, std::span<const Operand> operands,
                        std::uint64_t bits = all_bits) {
    for (const Operand operand : operands) {
      if (operand.bank != Operand::Bank::registers || operand.bytes == 0) continue;
      need_bits({function, operand.offset}, operand, bits & all_bits >> (64 - 8 * operand.bytes));
    }
  };
  const auto need_result = [&](const Instruction& instruction, std::uint64_t bits) {
    include(instruction);
    const Function* function = executed_.at(&instruction);
    need(function, instruction.sources(), source_bits(instruction, *function, bits));
    if (instruction.guarded) need(function, {&instruction.guard, 1});
    for (const ValueHolder& channel : channels_of(instruction, false))
      need_bits(channel, {}, all_bits);
  };

  std::map<ValueHolder, std::vector<const Instruction*>> setters;
  for (const auto& [instruction, function] : executed_) {
    for (const Operand destination : instruction->destinations())
      setters[{function, destination.offset}].push_back(instruction);
    for (const ValueHolder& channel : channels_of(*instruction, true))
      setters[channel].push_back(instruction);
    need(function, steering_sources(*instruction));
    if (instruction->guarded && (instruction->effects.steers() || instruction->is_address(0)))
      need(function, {&instruction->guard, 1});
  }
  for (const Instruction* writer : writers_) need_result(*writer, all_bits);
  while (!pending.empty()) {
    const ValueHolder holder = pending.back();
    pending.pop_back();
    for (const Instruction* setter : setters[holder]) need_result(*setter, needed[holder].bits);
  }
  registers_.clear();
  for (const auto& [holder, steering] : needed) registers_[holder.first].push_back(steering);
  includes_carry_ = needed.contains(holder_of(Channel::carry));
  includes_parameters_ = needed.contains(holder_of(Channel::parameters));
  return true;
}

void SteeringSlice::include(const Instruction& instruction) {
  included_.insert(&instruction);
  includes_clock_ |= instruction.opcode == Opcode::read_state;
  includes_memory_ |= instruction.effects.reads_memory() && instruction.is_address(0);
}

std::span<const SteeringRegister> SteeringSlice::registers_of(const Function& function) const {
  const auto found = registers_.find(&function);
  return found == registers_.end() ? std::span<const SteeringRegister>() : found->second;
}

}  // namespace casebook::simulator
