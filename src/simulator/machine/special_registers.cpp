#include "simulator/machine/special_registers.hpp"

#include <algorithm>
#include <array>
#include <cstring>

#include "simulator/machine/machine.hpp"

namespace casebook::simulator {
namespace {

struct SpecialRegister {
  std::string_view name;
  std::uint32_t (*value)(const Warp&, unsigned lane);
  bool differs_by_lane = false;
};

template <std::size_t axis>
std::uint32_t thread_index(const Warp& warp, unsigned lane) {
  return warp.thread(lane)[axis];
}

template <std::size_t axis>
std::uint32_t block_index(const Warp& warp, unsigned) {
  return warp.block().index()[axis];
}

template <std::size_t axis>
std::uint32_t block_size(const Warp& warp, unsigned) {
  return warp.block().launch().shape.block[axis];
}

template <std::size_t axis>
std::uint32_t grid_size(const Warp& warp, unsigned) {
  return warp.block().launch().shape.grid[axis];
}

template <unsigned shift>
std::uint32_t grid_workspace(const Warp& warp, unsigned) {
  return static_cast<std::uint32_t>(warp.block().launch().grid_workspace >> shift);
}

constexpr std::uint32_t lanes_below(unsigned lane) { return lane_bit(lane) - 1; }

// The block's index comes first: it alone changes from one block to the next.
constexpr auto special_registers = std::to_array<SpecialRegister>({
    {"%ctaid.x", block_index<0>},
    {"%ctaid.y", block_index<1>},
    {"%ctaid.z", block_index<2>},
    {"%tid.x", thread_index<0>, true},
    {"%tid.y", thread_index<1>, true},
    {"%tid.z", thread_index<2>, true},
    {"%ntid.x", block_size<0>},
    {"%ntid.y", block_size<1>},
    {"%ntid.z", block_size<2>},
    {"%nctaid.x", grid_size<0>},
    {"%nctaid.y", grid_size<1>},
    {"%nctaid.z", grid_size<2>},
    {"%envreg1", grid_workspace<32>},
    {"%envreg2", grid_workspace<0>},
    {"%laneid", [](const Warp&, unsigned lane) { return lane; }, true},
    {"%lanemask_eq", [](const Warp&, unsigned lane) { return lane_bit(lane); }, true},
    {"%lanemask_lt", [](const Warp&, unsigned lane) { return lanes_below(lane); }, true},
    {"%lanemask_le", [](const Warp&, unsigned lane) { return lanes_below(lane) | lane_bit(lane); },
     true},
    {"%lanemask_gt", [](const Warp&, unsigned lane) { return ~lanes_below(lane) << 1; }, true},
    {"%lanemask_ge", [](const Warp&, unsigned lane) { return ~lanes_below(lane); }, true},
    {"%warpid", [](const Warp& warp, unsigned) { return warp.index(); }},
    {"%nwarpid", [](const Warp&, unsigned) { return 64U; }},
    {"%smid", [](const Warp& warp,
                 unsigned) { return warp.block().seat() % Machine::multiprocessor_count; }},
    {"%nsmid", [](const Warp&, unsigned) { return Machine::multiprocessor_count; }},
    {"%dynamic_smem_size",
     [](const Warp& warp, unsigned) {
       return static_cast<std::uint32_t>(warp.block().launch().dynamic_shared_bytes);
     }},
});

Operand special_operand(std::size_t index) {
  return {.offset = static_cast<std::uint32_t>(index * sizeof(Lanes<std::uint32_t>)),
          .bank = Operand::Bank::specials,
          .bytes = 4};
}

}  // namespace

std::optional<Operand> special_register(std::string_view name) {
  for (std::size_t index = 0; index < special_registers.size(); ++index) {
    if (special_registers[index].name == name) return special_operand(index);
  }
  return std::nullopt;
}

BankBytes make_special_registers(const Warp& warp) {
  BankBytes bank(special_operand(special_registers.size()).offset);
  auto* next = reinterpret_cast<std::uint32_t*>(bank.data());
  for (const SpecialRegister& special : special_registers) {
    std::fill_n(next, warp_size, special.value(warp, 0));
    for (unsigned lane = 1; special.differs_by_lane && lane < warp_size; ++lane)
      next[lane] = special.value(warp, lane);
    next += warp_size;
  }
  return bank;
}

bool is_block_index(Operand operand) {
  return operand.bank == Operand::Bank::specials && operand.offset < special_operand(3).offset;
}

unsigned block_axis(Operand operand) { return operand.offset / special_operand(1).offset; }

void set_block_index(const Warp& warp) {
  auto* next = warp.values<std::uint32_t>(special_operand(0));
  for (const std::uint32_t index : warp.block().index()) next = std::fill_n(next, warp_size, index);
}

}  // namespace casebook::simulator
