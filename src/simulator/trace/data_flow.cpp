#include "simulator/trace/data_flow.hpp"

#include <fmt/format.h>

#include <map>
#include <set>

#include "simulator/machine/machine.hpp"
#include "simulator/machine/special_registers.hpp"
#include "simulator/trace/lift.hpp"
#include "simulator/trace/private_memory.hpp"

namespace casebook::simulator::trace {
namespace {

std::string special_name(Operand operand) {
  constexpr std::pair<const char*, const char*> vectors[] = {
      {"tid", "threadIdx"}, {"ctaid", "blockIdx"}, {"ntid", "blockDim"}, {"nctaid", "gridDim"}};
  for (const auto& [ptx_name, cuda_name] : vectors) {
    for (const char axis : {'x', 'y', 'z'}) {
      const std::optional<Operand> special =
          special_register(fmt::format("%{}.{}", ptx_name, axis));
      if (special && special->offset == operand.offset)
        return fmt::format("{}.{}", cuda_name, axis);
    }
  }
  return "";
}

std::uint64_t parameter_area_of(const CallRecord& call) {
  return address_space::local_slot_base(Activation::local_slot(call.serial)) +
         address_space::frame_parameter_offset;
}

class Replay {
 public:
  Replay(const Tape& tape, const Warp& warp, unsigned lane, ValueGraph& graph)
      : tape_(tape),
        machine_(warp.block().machine()),
        lane_(lane),
        graph_(graph),
        idioms_(graph),
        memory_(graph, warp.block().launch()) {}

  ValueId run() {
    for (const Tape::Entry& entry : tape_.entries()) {
      if (!has_lane(entry.lanes, lane_)) continue;
      entry_ = &entry;
      if (entered_.insert(entry.call->serial).second) pass_arguments();
      if (&entry != &tape_.entries().back()) step();
    }
    const ValueId base = source(0);
    const std::int64_t displacement = instruction().displacement;
    if (displacement == 0) return base;
    const ptx::Type type = graph_[base].type;
    const ValueId offset = graph_.literal(type, displacement);
    return graph_.add(
        {Operation::add, type, graph_[base].bits + displacement, {base, offset}, place()});
  }

 private:
  const Instruction& instruction() const { return *entry_->instruction; }
  ProgramPoint place() const { return {entry_->instruction, entry_->call.get()}; }

  /// A value with an operand's bits, whose making is not known yet.
  Value seen(std::size_t operand, ptx::Type type) const {
    return {.type = type, .bits = tape_.operand(*entry_, operand, lane_), .place = place()};
  }

  /// If the bits differ from those last recorded, the tape has dropped rounds of a loop.
  ValueId reconciled(ValueId recorded, const Value& actual) {
    const Value& earlier = graph_[recorded];
    if (actual.integer(true) == earlier.integer(true)) return recorded;
    if (earlier.inputs.empty() || earlier.type.bytes != actual.type.bytes)
      return graph_.add(actual);
    return graph_.add({Operation::skipped, earlier.type, actual.bits, {recorded}, earlier.place});
  }

  ValueId source(std::size_t index) {
    const Operand operand = instruction().sources()[index];
    const ptx::Type type = instruction().type;
    Value value =
        seen(instruction().destination_count + index,
             type.is_float() && type.bytes == operand.bytes && !instruction().is_address(index)
                 ? type
                 : integer_type(operand.bytes, true));
    const Operand frame_base = entry_->call->function->frame_base;
    if (operand.bank == Operand::Bank::specials) {
      value.operation = Operation::special;
      value.label = special_name(operand);
    } else if (operand.bank == Operand::Bank::constants) {
      value.operation = Operation::literal;
      value.is_address = operand.is_symbol;
    } else if (frame_base.bank == operand.bank && frame_base.offset == operand.offset) {
      value.operation = Operation::frame;
      value.is_address = true;
    } else if (const auto found = registers_.find({entry_->call->serial, operand.offset});
               found != registers_.end()) {
      return found->second = reconciled(found->second, value);
    }
    return graph_.add(std::move(value));
  }

  void define(std::size_t destination, ValueId value) {
    const Operand operand = instruction().operands[destination];
    registers_[{entry_->call->serial, operand.offset}] =
        graph_.resized(value, operand.bytes, instruction().type.is_signed(), place());
  }

  std::uint64_t generic_address() const {
    const auto displacement = static_cast<std::uint64_t>(instruction().displacement);
    if (instruction().named == Instruction::Named::kernel_parameter) {
      return machine_.kernel_parameters().base + displacement;
    }
    if (instruction().named == Instruction::Named::frame_parameter) {
      return address_space::local.base + parameter_area_of(*entry_->call) + displacement;
    }
    const std::uint64_t address =
        tape_.operand(*entry_, instruction().destination_count, lane_) + displacement;
    const ptx::StateSpace space = instruction().space;
    if (space == ptx::StateSpace::shared) {
      return address_space::shared.base + static_cast<std::uint32_t>(address);
    }
    const bool is_local = space == ptx::StateSpace::local || (space == ptx::StateSpace::parameter &&
                                                              address < address_space::local.size);
    return is_local ? address_space::local.base + address : address;
  }

  void load() {
    const Allocation& parameters = machine_.kernel_parameters();
    for (std::size_t element = 0; element < instruction().destination_count; ++element) {
      const std::uint64_t address = generic_address() + element * instruction().type.bytes;
      Value value = seen(element, instruction().type);
      if (address_space::local.contains(address)) {
        define(element,
               reconciled(memory_.load(address - address_space::local.base, value), value));
      } else if (parameters.contains(address)) {
        const auto offset = static_cast<std::uint32_t>(address - parameters.base);
        define(element, memory_.load_kernel_parameter(offset, std::move(value)));
      } else {
        value.operation = Operation::loaded;
        value.origin = address;
        define(element, graph_.add(std::move(value)));
      }
    }
  }

  void store() {
    const std::uint64_t address = generic_address();
    if (!address_space::local.contains(address)) return;
    const std::size_t first = instruction().sources().size() - instruction().elements;
    const std::uint8_t size = instruction().type.bytes;
    for (std::size_t element = 0; element < instruction().elements; ++element) {
      const ValueId value = source(first + element);
      memory_.store(address - address_space::local.base + element * size,
                    size < 4 ? value : graph_.resized(value, size, true, place()), size);
    }
  }

  void copy_slots(const CallRecord& to, const std::vector<ParameterSlot>& to_slots,
                  const CallRecord& from, const std::vector<ParameterSlot>& from_slots) {
    for (std::size_t slot = 0; slot < std::min(to_slots.size(), from_slots.size()); ++slot) {
      memory_.copy(parameter_area_of(to) + to_slots[slot].offset,
                   parameter_area_of(from) + from_slots[slot].offset, to_slots[slot].size);
    }
  }

  void pass_arguments() {
    const CallRecord& callee = *entry_->call;
    if (!callee.caller) return;
    const Call& call = callee.caller->function->call_at(*callee.call);
    copy_slots(callee, callee.function->parameters, *callee.caller, call.arguments);
  }

  void pass_results() {
    const CallRecord& callee = *entry_->call;
    if (!callee.caller) return;
    const Call& call = callee.caller->function->call_at(*callee.call);
    copy_slots(*callee.caller, call.results, callee, callee.function->results);
  }

  void move(const std::vector<ValueId>& sources) {
    const std::size_t count = instruction().destination_count;
    if (count > 1 || sources.size() > 1) {
      const auto size = static_cast<std::uint8_t>(instruction().type.bytes / count);
      for (unsigned part = 0; part < count; ++part) {
        define(part, memory_.repack(sources, part * size, seen(part, integer_type(size, true))));
      }
    } else if (instruction().opcode == Opcode::convert_address || instruction().displacement != 0) {
      Value value = seen(0, instruction().type);
      value.operation = Operation::rebase;
      value.inputs = sources;
      value.is_address = graph_[sources[0]].is_address = true;
      define(0, graph_.add(std::move(value)));
    } else {
      define(0, sources[0]);
    }
  }

  void step() {
    const Opcode opcode = instruction().opcode;
    if (instruction().effects.reads_memory()) return load();
    if (instruction().effects.writes_memory()) return store();
    if (opcode == Opcode::return_to_caller) return pass_results();
    if (opcode == Opcode::call) {
      for (const ParameterSlot slot : entry_->call->function->call_at(instruction()).results) {
        memory_.forget(parameter_area_of(*entry_->call) + slot.offset, slot.size);
      }
    }
    if (instruction().destination_count == 0) return;

    std::vector<ValueId> sources;
    sources.reserve(instruction().sources().size());
    while (sources.size() < instruction().sources().size())
      sources.push_back(source(sources.size()));
    if (opcode == Opcode::move || opcode == Opcode::convert_address) return move(sources);
    for (std::size_t index = 0; index < instruction().destination_count; ++index) {
      Value value = seen(index, integer_type(instruction().operands[index].bytes, true));
      if (index != 0) {
        define(index, graph_.add(std::move(value)));
      } else if (opcode == Opcode::shuffle) {
        // Another lane's value is not followed, unless this lane computed the same.
        define(0, graph_[sources[0]].bits == value.bits ? sources[0] : graph_.add(value));
      } else {
        define(0, lift(instruction(), sources, std::move(value), graph_, idioms_));
      }
    }
  }

  const Tape& tape_;
  const Machine& machine_;
  unsigned lane_;
  ValueGraph& graph_;
  Idioms idioms_;
  PrivateMemory memory_;
  const Tape::Entry* entry_ = nullptr;
  std::map<std::pair<std::uint64_t, std::uint32_t>, ValueId> registers_;  ///< by call and offset
  std::set<std::uint64_t> entered_;
};

}  // namespace

ValueId follow_address(const Tape& tape, const Warp& warp, unsigned lane, ValueGraph& graph) {
  return Replay(tape, warp, lane, graph).run();
}

}  // namespace casebook::simulator::trace
