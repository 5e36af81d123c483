#include "simulator/machine/instructions/builtins.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstring>

#include "simulator/machine/instructions/device_printf.hpp"
#include "simulator/machine/launch_stopped.hpp"
#include "simulator/machine/machine.hpp"

namespace casebook::simulator {
namespace {

/// One lane's view of the call that the running strand makes.
class BuiltinCall {
 public:
  BuiltinCall(const Warp& warp, unsigned lane)
      : area_(warp.running().activation->parameter_area(lane)),
        call_(warp.running().activation->function->call_at(*warp.running().at)) {}

  std::uint64_t argument(std::size_t n) const {
    std::uint64_t bits = 0;
    std::memcpy(&bits, area_ + call_.arguments[n].offset, std::min(call_.arguments[n].size, 8U));
    return bits;
  }
  void set_result(std::uint64_t bits) const {
    for (const ParameterSlot& slot : call_.results)
      std::memcpy(area_ + slot.offset, &bits, std::min(slot.size, 8U));
  }

 private:
  std::byte* area_;
  const Call& call_;
};

void execute_printf(Warp& warp, const Instruction&, LaneMask lanes) {
  for (const unsigned lane : EachLane{lanes}) {
    const BuiltinCall call(warp, lane);
    const Printed printed = format_device_printf(warp, lane, call.argument(0), call.argument(1));
    warp.block().machine().print(printed.text);
    call.set_result(static_cast<std::uint64_t>(printed.result));
  }
}

void execute_assert(Warp& warp, const Instruction&, LaneMask lanes) {
  const auto text = [&](unsigned lane, std::size_t n) {
    return read_device_string(warp, lane, BuiltinCall(warp, lane).argument(n));
  };
  const auto triple = [](Index3 index) {
    return fmt::format("[{},{},{}]", index[0], index[1], index[2]);
  };
  fmt::print("{}", warp.block().machine().take_printed());
  std::fflush(stdout);
  for (const unsigned lane : EachLane{lanes}) {
    fmt::print(stderr, "{}:{}: {}: block: {}, thread: {} Assertion `{}` failed.\n", text(lane, 1),
               BuiltinCall(warp, lane).argument(2), text(lane, 3), triple(warp.block().index()),
               triple(warp.thread(lane)), text(lane, 0));
  }
  abort_launch({warp, lanes, Abort::Cause::assertion, text(first_lane(lanes), 0)});
}

CallSite call_site_of(const Warp& warp) {
  return {warp.block().launch().host_stack, warp.running().frames()};
}

void execute_malloc(Warp& warp, const Instruction&, LaneMask lanes) {
  Machine& machine = warp.block().machine();
  const CallSite site = call_site_of(warp);
  for (const unsigned lane : EachLane{lanes}) {
    const BuiltinCall call(warp, lane);
    const std::uint64_t size = call.argument(0);
    const bool fits = size <= machine.heap_bytes_left;
    if (fits) machine.heap_bytes_left -= size;
    call.set_result(
        fits ? machine.memory()
                   .allocate(Allocation::Kind::heap, std::max<std::uint64_t>(size, 1), site)
                   .base
             : 0);
  }
}

void execute_free(Warp& warp, const Instruction&, LaneMask lanes) {
  Machine& machine = warp.block().machine();
  const CallSite site = call_site_of(warp);
  for (const unsigned lane : EachLane{lanes}) {
    const std::uint64_t address = BuiltinCall(warp, lane).argument(0);
    if (address == 0) continue;
    const Allocation* block = machine.memory().find(address);
    if (block == nullptr || block->kind != Allocation::Kind::heap || block->base != address ||
        !block->live) {
      abort_launch({warp, lane_bit(lane), Abort::Cause::bad_free, "", address});
    }
    machine.heap_bytes_left += block->size;
    machine.release(*block, site);
  }
}

struct Builtin {
  std::string_view name;
  std::size_t arguments;
  Handler execute;
};

constexpr auto builtins = std::to_array<Builtin>({
    {"vprintf", 2, execute_printf},
    {"__assertfail", 5, execute_assert},
    {"malloc", 1, execute_malloc},
    {"free", 1, execute_free},
});

}  // namespace

Handler find_builtin(std::string_view name, const Call& call) {
  for (const Builtin& builtin : builtins) {
    if (builtin.name == name && builtin.arguments == call.arguments.size()) return builtin.execute;
  }
  return nullptr;
}

}  // namespace casebook::simulator
