#include "simulator/machine/stack_use.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <vector>

#include "simulator/machine/launch_stopped.hpp"
#include "simulator/machine/loops.hpp"
#include "simulator/machine/machine.hpp"
#include "simulator/machine/parameter_layout.hpp"

namespace casebook::simulator {
namespace {

bool enters_a_function(const Function& function, const Instruction& instruction) {
  return instruction.opcode == Opcode::call && function.call_at(instruction).builtin.empty();
}

FlowGraph reversed_flow(const Function& function) {
  const FlowGraph forwards = flow_graph(function);
  FlowGraph backwards(forwards.size());
  for (std::uint32_t from = 0; from < forwards.size(); ++from) {
    for (const std::uint32_t to : forwards[from]) backwards[to].push_back(from);
  }
  return backwards;
}

/// The most bytes of registers whose values must outlast one of its calls.
std::uint32_t bytes_kept_across_calls(const Function& function) {
  struct Readers {
    std::uint32_t bytes = 0;
    std::vector<std::uint32_t> places;
  };
  const std::vector<Instruction>& code = function.code;
  std::map<std::uint32_t, Readers> by_register;
  for (std::uint32_t place = 0; place < code.size(); ++place) {
    for (const Operand source : code[place].sources()) {
      if (source.bank != Operand::Bank::registers || source.bytes == 1) continue;
      by_register[source.offset].bytes = source.is_wide() ? 8 : 4;
      by_register[source.offset].places.push_back(place);
    }
  }
  if (function.frame_base.bytes != 0) by_register.erase(function.frame_base.offset);

  const FlowGraph backwards = reversed_flow(function);
  std::vector<std::uint32_t> kept(code.size());
  for (const auto& entry : by_register) {
    const auto leaves_it = [&](std::uint32_t place) {
      return std::ranges::count(code[place].destinations(), entry.first, &Operand::offset) == 0;
    };
    const std::vector<bool> is_needed = reached_from(backwards, entry.second.places, leaves_it);
    for (std::size_t place = 0; place < code.size(); ++place)
      kept[place] += is_needed[place] ? entry.second.bytes : 0;
  }
  std::uint32_t most = 0;
  for (std::size_t place = 0; place < code.size(); ++place)
    most = enters_a_function(function, code[place]) ? std::max(most, kept[place]) : most;
  return most;
}

/// By calls that name their callee.
bool can_call_itself(const Function& function) {
  return std::ranges::any_of(function.calls, [&](const Call& call) {
    return call.callee != nullptr &&
           std::ranges::count(reachable_functions(*call.callee), &function) != 0;
  });
}

/// The deepest chain of calls without recursion. A launch gets so much, whatever the limit.
std::uint64_t least_stack_bytes(const Function& function) {
  if (function.least_stack_bytes) return *function.least_stack_bytes;
  if (can_call_itself(function)) return function.least_stack_bytes.emplace(0);
  std::uint64_t deepest = 0;
  for (const Call& call : function.calls) {
    if (call.callee != nullptr) deepest = std::max(deepest, least_stack_bytes(*call.callee));
  }
  return function.least_stack_bytes.emplace(gpu_frame_bytes(function) + deepest);
}

/// Without recursion, ptxas has also made room for the calls through pointers.
bool is_recursion(const Activation& caller, const Function& callee) {
  std::set<const Function*> chain{&callee};
  for (const Activation* call = &caller; call != nullptr; call = call->caller) {
    if (!chain.insert(call->function).second) return true;
  }
  return std::ranges::any_of(chain, [](const Function* link) { return can_call_itself(*link); });
}

}  // namespace

std::uint32_t gpu_frame_bytes(const Function& function) {
  // The return address, and the one further register that ptxas nearly always saves.
  constexpr std::uint32_t linkage_bytes = 12;
  if (!function.gpu_frame_bytes) {
    const bool saves = !function.is_kernel &&
                       std::ranges::any_of(function.code, [&](const Instruction& instruction) {
                         return enters_a_function(function, instruction);
                       });
    const std::uint32_t saved = saves ? linkage_bytes + bytes_kept_across_calls(function) : 0;
    function.gpu_frame_bytes =
        static_cast<std::uint32_t>(align_up(function.local_bytes + saved, 8));
  }
  return *function.gpu_frame_bytes;
}

void require_stack_room(const Warp& warp, LaneMask lanes, const Function& callee) {
  const Activation& caller = *warp.running().activation;
  const Launch& launch = warp.block().launch();
  const std::uint64_t needed = caller.stack_bytes + gpu_frame_bytes(callee);
  if (needed <= launch.stack_bytes) return;
  const std::uint64_t room = std::max(launch.stack_bytes, least_stack_bytes(*launch.kernel));
  if (needed > room && is_recursion(caller, callee))
    abort_launch({warp, lanes, Abort::Cause::stack_overflow, "", needed, room});
}

}  // namespace casebook::simulator
