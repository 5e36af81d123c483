// Branches, calls and exits.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstring>

#include "simulator/machine/decode.hpp"
#include "simulator/machine/instructions/builtins.hpp"
#include "simulator/machine/instructions/opcodes.hpp"
#include "simulator/machine/launch_stopped.hpp"
#include "simulator/machine/machine.hpp"

namespace casebook::simulator {
namespace {

const Function& running_function(const Warp& warp) { return *warp.running().activation->function; }

/// Calls `visit` with each value that the operand has, and the lanes that have it.
template <typename Visit>
void for_each_value(const Warp& warp, Operand operand, LaneMask lanes, Visit visit) {
  while (lanes != 0) {
    const std::uint64_t value = warp.read(operand, first_lane(lanes));
    LaneMask group = 0;
    for (const unsigned lane : EachLane{lanes})
      group |= warp.read(operand, lane) == value ? lane_bit(lane) : 0;
    lanes &= ~group;
    visit(value, group);
  }
}

/// `.uni` promises that the lanes agree, which changes nothing here.
Handler steering(Decoder& decoder, Handler handler) {
  decoder.take("uni");
  return handler;
}

std::string_view take_name(Decoder& decoder) {
  decoder.require(decoder.peek().shape == ptx::Operand::Shape::scalar);
  return decoder.take_operand().terms[0].name;
}

Handler decode_bra(Decoder& decoder) {
  decoder.instruction.detail = decoder.label(take_name(decoder));
  return steering(decoder, [](Warp& warp, const Instruction& instruction, LaneMask lanes) {
    warp.jump(lanes, &running_function(warp).code[instruction.detail]);
  });
}

void execute_indexed_branch(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  const Function& function = running_function(warp);
  const std::vector<std::uint32_t>& targets = function.branch_tables[instruction.detail];
  for_each_value(warp, instruction.operands[0], lanes, [&](std::uint64_t index, LaneMask group) {
    if (index >= targets.size()) abort_launch({warp, group, Abort::Cause::bad_call, "", index});
    warp.jump(group, &function.code[targets[index]]);
  });
}

Handler decode_brx(Decoder& decoder) {
  decoder.take("idx");
  decoder.source(ptx::types::u32);
  const ptx::Label* list = decoder.symbols().find_label(take_name(decoder), decoder.scope());
  if (list == nullptr) decoder.reject();
  auto& tables = decoder.symbols().function().branch_tables;
  decoder.instruction.detail = static_cast<std::uint32_t>(tables.size());
  tables.emplace_back();
  for (const std::string_view target : list->targets)
    tables.back().push_back(decoder.label(target));
  return steering(decoder, execute_indexed_branch);
}

/// The lists differ only after a call through a pointer of the wrong type.
void copy_parameters(LaneMask lanes, Activation& from, const std::vector<ParameterSlot>& from_slots,
                     Activation& to, const std::vector<ParameterSlot>& to_slots) {
  for (std::size_t n = 0; n < std::min(from_slots.size(), to_slots.size()); ++n) {
    for (const unsigned lane : EachLane{lanes}) {
      std::memcpy(to.parameter_area(lane) + to_slots[n].offset,
                  from.parameter_area(lane) + from_slots[n].offset,
                  std::min(from_slots[n].size, to_slots[n].size));
    }
  }
}

void enter_function(Warp& warp, const Call& call, LaneMask lanes, Function& callee) {
  decode(callee);
  Activation& caller = *warp.running().activation;
  copy_parameters(lanes, caller, call.arguments, warp.call(lanes, callee), callee.parameters);
}

void execute_call(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  const Call& call = running_function(warp).call_at(instruction);
  if (call.callee != nullptr) return enter_function(warp, call, lanes, *call.callee);
  for_each_value(warp, instruction.operands[0], lanes, [&](std::uint64_t address, LaneMask group) {
    Function* callee = warp.block().machine().function_at(address);
    if (callee == nullptr || callee->is_kernel)
      abort_launch({warp, group, Abort::Cause::bad_call, "", address});
    if (!callee->module->is_linked_with(*running_function(warp).module)) {
      throw Unsupported("a call through a pointer to a function of another file, without -rdc",
                        warp.running().frames());
    }
    enter_function(warp, call, group, *callee);
  });
}

std::vector<ParameterSlot> take_parameter_list(Decoder& decoder) {
  std::vector<ParameterSlot> slots;
  if (decoder.operands_left() == 0 || decoder.peek().shape != ptx::Operand::Shape::list)
    return slots;
  for (const ptx::Term& term : decoder.take_operand().terms) {
    const std::optional<ParameterSlot> slot =
        decoder.symbols().find_parameter(term.name, decoder.scope());
    if (!slot || decoder.symbols().is_kernel_parameter(term.name, decoder.scope()))
      decoder.reject();
    slots.push_back(*slot);
  }
  return slots;
}

Handler decode_call(Decoder& decoder) {
  Function& function = decoder.symbols().function();
  Call call{.results = take_parameter_list(decoder)};
  const std::string_view name = take_name(decoder);
  call.arguments = take_parameter_list(decoder);
  call.callee = function.module->function(name);

  Handler handler = execute_call;
  if (const std::optional<Operand> pointer =
          decoder.symbols().find_register(name, decoder.scope())) {
    decoder.add_source(*pointer);
    take_name(decoder);  // the prototype
  } else if (call.callee == nullptr) {
    call.builtin = name;
    handler = find_builtin(name, call);
    if (handler == nullptr)
      throw Unsupported(fmt::format(
          "a call to the external function {}{}", demangle(name),
          name.starts_with("_Z") ? ". If another file defines it, build with -rdc" : ""));
  }
  decoder.require(call.callee == nullptr || !call.callee->is_kernel);
  decoder.instruction.detail = static_cast<std::uint32_t>(function.calls.size());
  function.calls.push_back(std::move(call));
  return steering(decoder, handler);
}

void execute_exit(Warp& warp, const Instruction&, LaneMask lanes) { warp.exit(lanes); }

void execute_return(Warp& warp, const Instruction&, LaneMask lanes) {
  Activation& callee = *warp.running().activation;
  const Call& call = callee.caller->function->call_at(*callee.call);
  copy_parameters(lanes, callee, callee.function->results, *callee.caller, call.results);
  warp.return_to_caller(lanes);
}

Handler decode_ret(Decoder& decoder) {
  return steering(decoder, decoder.symbols().function().is_kernel ? execute_exit : execute_return);
}

Handler decode_exit(Decoder& decoder) { return steering(decoder, execute_exit); }

Handler decode_trap(Decoder& decoder) {
  return steering(decoder, [](Warp& warp, const Instruction&, LaneMask lanes) {
    abort_launch({warp, lanes, Abort::Cause::trap});
  });
}

Handler decode_nanosleep(Decoder& decoder) {
  decoder.source(decoder.take_type());
  return [](Warp& warp, const Instruction& instruction, LaneMask lanes) {
    warp.clock += warp.read(instruction.operands[0], first_lane(lanes));
  };
}

constexpr auto control_table = std::to_array<OpcodeRow>({
    {"bra", Domain::any, Opcode::branch, decode_bra},
    {"brx", Domain::any, Opcode::indexed_branch, decode_brx},
    {"call", Domain::any, Opcode::call, decode_call},
    {"ret", Domain::any, Opcode::return_to_caller, decode_ret},
    {"exit", Domain::any, Opcode::exit, decode_exit},
    {"trap", Domain::any, Opcode::trap, decode_trap},
    {"brkpt", Domain::any, Opcode::trap, decode_trap},
    {"nanosleep", Domain::any, Opcode::sleep, decode_nanosleep},
});

}  // namespace

std::span<const OpcodeRow> control_opcodes() { return control_table; }

}  // namespace casebook::simulator
