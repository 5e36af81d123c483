#include "simulator/machine/fast_path/block_registers.hpp"

#include <algorithm>
#include <array>

#include "simulator/machine/instructions/warp_sync.hpp"
#include "simulator/machine/special_registers.hpp"

namespace casebook::simulator::fast_path {
namespace {

template <typename Stored>
void write_formula(const Formula& formula, Operand operand, std::span<Warp* const> warps) {
  const auto first = static_cast<Stored>(formula.first);
  for (const Warp* const warp : warps) {
    Stored* __restrict const lanes = warp->values<Stored>(operand);
    if (formula.spread == nullptr) {
      std::fill_n(lanes, warp_size, first);
      continue;
    }
    const std::int32_t* const offsets = &formula.spread->offsets[warp->index() * warp_size];
    for (unsigned lane = 0; lane < warp_size; ++lane)
      lanes[lane] = first + static_cast<Stored>(offsets[lane]);
  }
}

}  // namespace

BlockRegisters::BlockRegisters(Block& block, const Plan& plan, ActiveThreads whole_block)
    : plan_(plan),
      whole_block_(whole_block),
      calls_(block.warps().size()),
      values_(plan.operands.size()),
      formulas_(plan, whole_block) {
  const Function& kernel = *block.launch().kernel;
  for (Warp& warp : block.warps()) {
    Activation& call = calls_[warp.index()];
    call.function = &kernel;
    call.registers.resize(kernel.register_bytes);
    warp.select(call);
    warps_.push_back(&warp);
  }
  for (std::uint32_t number = 0; number < values_.size(); ++number) {
    const Operand operand = plan.operands[number];
    if (operand.bank == Operand::Bank::constants) {
      values_[number] = {{bits_of(number, 0)}, true, true};
    } else if (is_block_index(operand)) {
      block_indices_.emplace_back(number, block_axis(operand));
    } else if (operand.bank == Operand::Bank::specials) {
      recognise(number);
    } else if (kernel.frame_base.bytes != 0 && operand.offset == kernel.frame_base.offset) {
      set(number, {calls_[0].local_base()});
    }
  }
  for (const Step& step : plan.steps) {
    if (step.kind != Step::Kind::settled) continue;
    compute(step, whole_block);
    // So `threadIdx.x % 16` gets a formula too.
    if (!values_[step.values[0]].has_formula) recognise(step.values[0]);
  }
}

void BlockRegisters::begin_block(Index3 index) {
  for (const auto& [number, axis] : block_indices_) set(number, {index[axis]});
  for (Warp* const warp : warps_) warp->carry = 0;
}

std::uint64_t BlockRegisters::bits_of(std::uint32_t number, unsigned thread) const {
  const Operand operand = plan_.operands[number];
  const Warp& owner = warp(thread / warp_size);
  return operand.is_wide() ? owner.values<std::uint64_t>(operand)[thread % warp_size]
                           : owner.values<std::uint32_t>(operand)[thread % warp_size];
}

void BlockRegisters::recognise(std::uint32_t number) {
  const Operand operand = plan_.operands[number];
  const std::uint64_t first = bits_of(number, 0);
  std::array<std::int64_t, most_threads> offsets;
  for (const Warp* const warp : warps_) {
    std::int64_t* const own = &offsets[warp->index() * warp_size];
    for (unsigned lane = 0; lane < warp_size; ++lane) {
      own[lane] =
          operand.is_wide()
              ? static_cast<std::int64_t>(warp->values<std::uint64_t>(operand)[lane] - first)
              : static_cast<std::int32_t>(warp->values<std::uint32_t>(operand)[lane] - first);
    }
    for (const unsigned lane : EachLane{~warp->present()}) own[lane] = 0;
  }
  if (const auto spread = formulas_.spreads().keep({offsets.data(), warps_.size() * warp_size}))
    values_[number] = {{first, *spread}, true, true};
}

void BlockRegisters::fill_lanes(std::uint32_t number) {
  const Operand operand = plan_.operands[number];
  Value& value = values_[number];
  operand.is_wide() ? write_formula<std::uint64_t>(value.formula, operand, warps_)
                    : write_formula<std::uint32_t>(value.formula, operand, warps_);
  value.is_in_lanes = true;
}

void BlockRegisters::hand_to_lanes(const Step& step, ActiveThreads active,
                                   std::size_t first_source) {
  const Instruction& instruction = *step.instruction;
  for (std::size_t n = instruction.destination_count + first_source; n < instruction.operand_count;
       ++n) {
    write_out(step.values[n]);
  }
  for (std::size_t n = 0; n < instruction.destination_count; ++n) {
    if (!active.is_whole_block) write_out(step.values[n]);
    values_[step.values[n]] = {};
  }
}

inline bool BlockRegisters::compute_formula(const Step& step) {
  const Instruction& instruction = *step.instruction;
  std::array<Formula, Instruction::max_operands> sources;
  bool varies = false;
  for (std::size_t n = instruction.destination_count; n < instruction.operand_count; ++n) {
    const Value& source = values_[step.values[n]];
    if (!source.has_formula) return false;
    sources[n - instruction.destination_count] = source.formula;
    varies |= source.formula.spread != nullptr;
  }
  if (const std::optional<Formula> result = formulas_.result_of(step, sources.data())) {
    set(step.values[0], *result);
    return true;
  }
  if (varies || instruction.reads_carry || instruction.writes_carry) return false;
  compute_for_one_thread(step);
  return true;
}

void BlockRegisters::compute_for_one_thread(const Step& step) {
  const Instruction& instruction = *step.instruction;
  for (std::size_t n = instruction.destination_count; n < instruction.operand_count; ++n) {
    const Value& source = values_[step.values[n]];
    if (!source.is_in_lanes) warp(0).write(instruction.operands[n], 0, source.formula.first);
  }
  step.execute(warp(0), instruction, lane_bit(0));
  for (std::size_t n = 0; n < instruction.destination_count; ++n)
    set(step.values[n], {bits_of(step.values[n], 0)});
}

void BlockRegisters::compute(const Step& step, ActiveThreads active) {
  if (active.is_whole_block && compute_formula(step)) return;
  hand_to_lanes(step, active);
  for (unsigned index = 0; index < active.warp_count; ++index) {
    if (const LaneMask lanes = active.by_warp[index]; lanes != 0)
      step.execute(warp(index), *step.instruction, lanes);
  }
}

void BlockRegisters::meet(const Step& step, ActiveThreads active) {
  const Instruction& instruction = *step.instruction;
  const Operand mask = instruction.sources().back();
  write_out(step.values[instruction.operand_count - 1]);
  for (unsigned index = 0; index < active.warp_count; ++index) {
    if (active.by_warp[index] == 0) continue;
    LaneMask in_every_mask = active.by_warp[index];
    for (unsigned lane = 0; lane < warp_size; ++lane)
      in_every_mask &= warp(index).values<LaneMask>(mask)[lane];
    give_up_unless(in_every_mask == all_lanes);
  }
  hand_to_lanes(step, active);
  for (unsigned index = 0; index < active.warp_count; ++index) {
    if (active.by_warp[index] == 0) continue;
    const Strand strand{.lanes = all_lanes, .at = &instruction, .activation = &calls_[index]};
    exchange_values(warp(index), {&strand, 1}, all_lanes);
  }
}

}  // namespace casebook::simulator::fast_path
