#include "simulator/tracer/replay.hpp"

#include <fmt/format.h>

#include <unordered_map>

#include "simulator/machine/address_space.hpp"
#include "simulator/machine/instructions/warp_sync.hpp"
#include "simulator/machine/machine.hpp"
#include "simulator/machine/special_registers.hpp"
#include "simulator/tracer/lift.hpp"
#include "simulator/tracer/private_memory.hpp"
#include "simulator/tracer/variable_names.hpp"

namespace casebook::simulator::tracer {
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
  Replay(Thread thread, const Machine& machine, Program& program, ValueGraph& graph)
      : thread_(thread),
        machine_(machine),
        program_(program),
        graph_(graph),
        memory_(graph, thread.launch()),
        names_(program, graph) {}

  Life run() {
    life_.first = graph_.size();
    for (const Tape::Entry& entry : thread_.tape().entries()) {
      if (!has_lane(entry.lanes, thread_.lane())) continue;
      entry_ = &entry;
      begin_step();
      const ValueId first = graph_.size();
      if (instruction().effects.memory)
        access();
      else
        compute();
      for (ValueId id = first; id < graph_.size(); ++id) {
        if (graph_[id].operation != Operation::test) graph_[id].guard = step().guard;
      }
    }
    life_.end = graph_.size();
    return std::move(life_);
  }

 private:
  struct Frame {
    std::optional<ValueId> guard;  ///< of the call
    std::unordered_map<std::uint32_t, ValueId> registers;
  };

  const Instruction& instruction() const { return *entry_->instruction; }
  const CallRecord& call() const { return *entry_->call; }
  Step& step() { return life_.steps.back(); }
  bool has_results() const { return has_lane(entry_->finished, thread_.lane()); }

  void begin_step() {
    const auto [frame, is_new] = frames_.try_emplace(call().serial);
    frame_ = &frame->second;
    flow_ = &program_.flow(*call().function);
    if (is_new && call().caller) {
      if (!life_.steps.empty() && step().spot.instruction == call().call)
        frame_->guard = step().guard;
      copy_slots(call(), call().function->parameters, *call().caller,
                 call().caller->function->call_at(*call().call).arguments);
    }
    const std::optional<ValueId> guard =
        instruction().guarded ? test_of(instruction()) : guard_of(instruction());
    life_.steps.push_back(
        {{thread_, &instruction(), &call(), program_.where(instruction(), call()), entry_->time},
         guard});
    const recorder::FunctionPlan& plan = program_.plan(*call().function);
    for (const Id body : program_.plan(instruction(), call()).enters) {
      for (const Id id : plan.bodies[body].homes) {
        const recorder::Home& home = plan.homes[id];
        const auto held =
            home.given ? frame_->registers.find(home.given->offset) : frame_->registers.end();
        if (held == frame_->registers.end()) continue;
        given_[{body, held->first}] = names_.give(held->second, home, step().spot);
      }
    }
  }

  /// What the branch found when the thread last came to it.
  std::optional<ValueId> test_of(const Instruction& branch) {
    const auto held = frame_->registers.find(branch.guard.offset);
    if (held == frame_->registers.end()) return std::nullopt;
    const auto [known, is_new] = life_.tests.try_emplace(&branch);
    if (is_new || graph_[known->second].inputs[0] != held->second) {
      const Value& predicate = graph_[held->second];
      Value test{Operation::test,
                 ptx::types::pred,
                 predicate.bits ^ (branch.guard.negated ? 1U : 0U),
                 {held->second},
                 {thread_, &branch, &call(), program_.where(branch, call()), predicate.spot.time},
                 predicate.guard};
      known->second = graph_.add(std::move(test));
    }
    return known->second;
  }

  void keep_later(std::optional<ValueId>& latest, std::optional<ValueId> test) const {
    if (test && (!latest || graph_[*test].spot.time > graph_[*latest].spot.time)) latest = test;
  }

  std::optional<ValueId> guard_of(const Instruction& guarded) {
    std::optional<ValueId> latest;
    for (const Control& control : flow_->controls_of(guarded)) {
      const std::optional<ValueId> test = test_of(*control.branch);
      if (test && (graph_[*test].bits != 0) == control.when) keep_later(latest, test);
    }
    return latest ? latest : frame_->guard;
  }

  /// The test that decided which write of a register was the last, even by skipping another.
  std::optional<ValueId> chooser_of(Operand joined) {
    std::optional<ValueId> latest;
    if (flow_->writers_of(joined).size() < 2) return latest;
    for (const Instruction* writer : flow_->writers_of(joined)) {
      for (const Control& control : flow_->controls_of(*writer))
        keep_later(latest, test_of(*control.branch));
    }
    return latest;
  }

  /// A value with an operand's bits, whose making is not known yet.
  Value seen(std::size_t operand, ptx::Type type) {
    return {.type = type,
            .bits = thread_.tape().operand(*entry_, operand, thread_.lane()),
            .spot = step().spot};
  }

  /// If the bits differ from those last recorded, the tape has dropped rounds of a loop.
  ValueId reconciled(ValueId recorded, Value actual) {
    const Value& earlier = graph_[graph_.behind_copies(recorded)];
    const int width = static_cast<int>(std::min(actual.width(), earlier.width()));
    if (evidence::low_bits(actual.bits ^ earlier.bits, width) == 0) return recorded;
    if (earlier.type.bytes != actual.type.bytes) return graph_.add(std::move(actual));
    Value later{Operation::skipped, earlier.type, actual.bits, {recorded}, actual.spot};
    later.role = Role::read;
    later.name = earlier.name;
    later.declared_type = earlier.declared_type;
    later.scope = earlier.scope;
    return graph_.add(std::move(later));
  }

  ValueId source(std::size_t index) {
    const Operand operand = instruction().sources()[index];
    const ptx::Type type = instruction().type;
    const bool is_typed =
        !type.is_integer() && type.bytes == operand.bytes && !instruction().is_address(index);
    Value value = seen(instruction().destination_count + index,
                       is_typed ? type : integer_type(operand.bytes, true));
    const Operand frame_base = call().function->frame_base;
    if (operand.bank == Operand::Bank::specials) {
      value.operation = Operation::special;
      value.name = special_name(operand);
    } else if (operand.bank == Operand::Bank::constants) {
      value.operation = Operation::literal;
      value.is_address = operand.is_symbol;
    } else if (frame_base.bank == operand.bank && frame_base.offset == operand.offset) {
      value.operation = Operation::frame;
      value.is_address = true;
    } else if (const auto held = frame_->registers.find(operand.offset);
               held != frame_->registers.end()) {
      if (operand.negated)
        return graph_.add({Operation::bit_not, value.type, value.bits, {held->second}, value.spot});
      held->second = reconciled(held->second, std::move(value));
      // Inside an inlined call, the caller's register goes by the parameter's name.
      const auto given = given_.find({step().spot.where.scope.body, operand.offset});
      const bool is_given =
          given != given_.end() && graph_[given->second].inputs == std::vector{held->second};
      return is_given ? given->second : held->second;
    }
    return graph_.add(std::move(value));
  }

  void define(std::size_t destination, ValueId value) {
    const Operand operand = instruction().destinations()[destination];
    value = graph_.resized(value, operand.bytes, instruction().type.is_signed(), step().spot);
    for (const auto& [home, holder] : program_.plan(instruction(), call()).sets) {
      if (holder.offset != operand.offset) continue;
      value = names_.set(value, program_.plan(*call().function).homes[home], step().spot);
    }
    frame_->registers[operand.offset] = value;
    step().results.push_back(value);
  }

  /// Returns it as a generic one.
  std::uint64_t take_address() {
    const auto displacement = static_cast<std::uint64_t>(instruction().displacement);
    if (instruction().named == Instruction::Named::kernel_parameter)
      return machine_.kernel_parameters().base + displacement;
    if (instruction().named == Instruction::Named::frame_parameter) {
      return address_space::local.base + parameter_area_of(call()) + displacement;
    }
    const Spot& spot = step().spot;
    ValueId sum = source(0);
    const ptx::Type type = graph_[sum].type;
    const std::uint64_t address = graph_[sum].bits + displacement;
    if (displacement != 0)
      sum = graph_.add(
          {Operation::add, type, address, {sum, graph_.literal(type, displacement, spot)}, spot});
    step().address = graph_.add({.operation = Operation::copy,
                                 .type = type,
                                 .bits = address,
                                 .inputs = {sum},
                                 .spot = spot,
                                 .role = Role::address});
    const ptx::StateSpace space = instruction().space;
    if (space == ptx::StateSpace::shared)
      return address_space::shared.base + static_cast<std::uint32_t>(address);
    const bool is_local = space == ptx::StateSpace::local || (space == ptx::StateSpace::parameter &&
                                                              address < address_space::local.size);
    return is_local ? address_space::local.base + address : address;
  }

  ValueId load(std::uint64_t address, Value value) {
    if (address_space::local.contains(address)) {
      address -= address_space::local.base;
      const ValueId held = reconciled(memory_.load(address, value), value);
      const ValueId named = names_.load(held, address, step().spot);
      if (named != held) graph_[named].address = step().address;
      return named;
    }
    if (address - machine_.kernel_parameters().base < thread_.launch().parameters.size()) {
      const auto offset = static_cast<std::uint32_t>(address - machine_.kernel_parameters().base);
      return memory_.load_kernel_parameter(offset, std::move(value));
    }
    value.operation = Operation::loaded;
    value.origin = address;
    value.address = step().address;
    return graph_.add(std::move(value));
  }

  void store(std::uint64_t address, ValueId value) {
    const Spot& spot = step().spot;
    const std::uint8_t size = instruction().type.bytes;
    if (!address_space::local.contains(address)) {
      value = graph_.resized(value, size, true, spot);
      step().results.push_back(graph_.add({.operation = Operation::stored,
                                           .type = graph_[value].type,
                                           .bits = graph_[value].bits,
                                           .inputs = {value},
                                           .spot = spot,
                                           .address = step().address,
                                           .origin = address}));
      return;
    }
    address -= address_space::local.base;
    if (size >= 4) value = graph_.resized(value, size, true, spot);
    const std::vector<ParameterSlot>& results = call().function->results;
    const bool returns =
        !results.empty() && address == parameter_area_of(call()) + results[0].offset;
    value = returns ? names_.give_back(value, spot) : names_.store(value, address, spot);
    memory_.store(address, value, size);
  }

  void access() {
    const std::uint64_t address = step().accessed = take_address();
    const std::uint8_t size = instruction().type.bytes;
    const std::size_t count = instruction().sources().size();
    const ValueId first = graph_.size();
    if (instruction().opcode == Opcode::store) {
      for (std::size_t element = 0; element < instruction().elements; ++element) {
        store(address + element * size, source(count - instruction().elements + element));
      }
      return;
    }
    if (!has_results()) return;
    for (std::size_t index = step().address ? 1 : 0; index < count; ++index)
      step().sources.push_back(source(index));
    for (std::size_t element = 0; element < instruction().destination_count; ++element) {
      const ValueId loaded = load(address + element * size, seen(element, instruction().type));
      for (ValueId id = first; id < graph_.size(); ++id) {
        if (graph_[id].operation == Operation::parameter) names_.name_parameter(graph_[id]);
      }
      define(element, loaded);
    }
    if (!instruction().effects.writes_memory()) return;
    step().results = {graph_.add({.operation = Operation::updated,
                                  .type = instruction().type,
                                  .inputs = step().sources,
                                  .spot = step().spot,
                                  .address = step().address,
                                  .origin = address})};
  }

  void copy_slots(const CallRecord& to, const std::vector<ParameterSlot>& to_slots,
                  const CallRecord& from, const std::vector<ParameterSlot>& from_slots) {
    for (std::size_t slot = 0; slot < std::min(to_slots.size(), from_slots.size()); ++slot) {
      memory_.copy(parameter_area_of(to) + to_slots[slot].offset,
                   parameter_area_of(from) + from_slots[slot].offset, to_slots[slot].size);
    }
  }

  void move(const std::vector<ValueId>& sources) {
    const std::size_t count = instruction().destination_count;
    if (count > 1 || sources.size() > 1) {
      const auto size = static_cast<std::uint8_t>(instruction().type.bytes / count);
      for (unsigned part = 0; part < count; ++part) {
        define(part, memory_.repack(sources, part * size, seen(part, integer_type(size, true))));
      }
      return;
    }
    Value value = seen(0, graph_[sources[0]].type);
    value.inputs = sources;
    if (instruction().opcode == Opcode::convert_address || instruction().displacement != 0) {
      value.operation = Operation::rebase;
      value.is_address = graph_[sources[0]].is_address = true;
    } else {
      value.operation = Operation::copy;
      value.chooser = chooser_of(instruction().sources()[0]);
      const bool joins = flow_->writers_of(instruction().destinations()[0]).size() > 1;
      if (!value.chooser && !joins) return define(0, sources[0]);
    }
    define(0, graph_.add(std::move(value)));
  }

  void compute() {
    const Opcode opcode = instruction().opcode;
    if (opcode == Opcode::return_to_caller && call().caller) {
      copy_slots(*call().caller, call().caller->function->call_at(*call().call).results, call(),
                 call().function->results);
    } else if (opcode == Opcode::call) {
      for (const ParameterSlot slot : call().function->call_at(instruction()).results) {
        memory_.forget(parameter_area_of(call()) + slot.offset, slot.size);
      }
    }
    std::vector<ValueId>& sources = step().sources;
    while (sources.size() < instruction().sources().size())
      sources.push_back(source(sources.size()));
    if (instruction().destination_count == 0 || !has_results()) return;
    if (opcode == Opcode::move || opcode == Opcode::convert_address) return move(sources);
    for (std::size_t index = 0; index < instruction().destination_count; ++index) {
      Value value = seen(index, integer_type(instruction().destinations()[index].bytes, true));
      if (index == 0 && opcode == Opcode::shuffle) {
        value.operation = Operation::shuffled;
        value.origin = shuffle_source(instruction().meeting, thread_.lane(),
                                      graph_[sources[1]].bits, graph_[sources[2]].bits)
                           .value_or(thread_.lane());
        value.address = sources[1];
        define(0, graph_.add(std::move(value)));
      } else if (index == 0 && !instruction().effects.steers()) {
        define(0, lift(instruction(), sources, std::move(value), graph_));
      } else {
        value.operation = Operation::other;
        value.inputs = sources;
        define(index, graph_.add(std::move(value)));
      }
    }
    // A branch that leads past all else leaves no other sign of its test.
    const Instruction* const next = &instruction() + 1;
    if (next != call().function->code.data() + call().function->code.size() && next->guarded) {
      graph_[step().results[0]].guard = step().guard;
      test_of(*next);
    }
  }

  Thread thread_;
  const Machine& machine_;
  Program& program_;
  ValueGraph& graph_;
  PrivateMemory memory_;
  VariableNames names_;
  Life life_;
  std::unordered_map<std::uint64_t, Frame> frames_;        ///< by CallRecord::serial
  std::map<std::pair<Id, std::uint32_t>, ValueId> given_;  ///< by inlined body and register
  const Tape::Entry* entry_ = nullptr;
  Frame* frame_ = nullptr;
  const ControlFlow* flow_ = nullptr;
};

}  // namespace

Life replay(Thread thread, const Machine& machine, Program& program, ValueGraph& graph) {
  return Replay(thread, machine, program, graph).run();
}

}  // namespace casebook::simulator::tracer
