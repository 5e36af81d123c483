#include "simulator/machine/shared_packing.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "simulator/machine/module.hpp"
#include "simulator/ptx/syntax.hpp"

namespace casebook::simulator {
namespace {

/// The order in which a -G build leaves equals: that of a merge sort which deals its list onto two
/// piles, and so turns both over.
std::vector<std::uint32_t> dealt(const std::vector<std::uint32_t>& slots) {
  if (slots.size() < 2) return slots;
  std::array<std::vector<std::uint32_t>, 2> piles;
  for (std::size_t n = slots.size(); n-- > 0;) piles[n % 2].push_back(slots[n]);
  std::vector<std::uint32_t> all = dealt(piles[0]);
  for (const std::uint32_t slot : dealt(piles[1])) all.push_back(slot);
  return all;
}

}  // namespace

std::vector<std::uint32_t> shared_slots_of(Function& kernel) {
  std::vector<std::uint32_t> slots;
  for (const Function* function : reachable_functions(kernel)) {
    for (const std::uint32_t slot : function->shared_slots) {
      if (slot != 0 && std::ranges::count(slots, slot) == 0) slots.push_back(slot);
    }
  }
  return slots;
}

bool sort_as_packed(const Function& kernel, std::vector<std::uint32_t>& slots) {
  const Module& module = *kernel.module;
  const auto declared = [&](std::uint32_t slot) { return module.shared_variables()[slot].syntax; };
  const auto is_own = [&](std::uint32_t slot) {
    return std::ranges::any_of(kernel.body->variables, [&](const ptx::Variable& variable) {
      return &variable == declared(slot);
    });
  };
  if (!module.syntax().is_debug) {
    // The kernel's own, then the file's, then those of other functions, each in the PTX's order.
    std::ranges::sort(slots, {}, [&](std::uint32_t slot) {
      const std::string_view name = declared(slot)->name;
      const int group = is_own(slot) ? 0 : module.declaration(name) == declared(slot) ? 1 : 2;
      return std::pair(group, name.data());
    });
    return true;
  }
  // Under -G, a variable that several kernels use has one address in them all.
  if (!std::ranges::all_of(slots, is_own)) return false;
  slots = dealt(slots);
  std::stable_sort(slots.begin(), slots.end(), [&](std::uint32_t left, std::uint32_t right) {
    const ptx::Variable& a = *declared(left);
    const ptx::Variable& b = *declared(right);
    return a.alignment != b.alignment ? a.alignment > b.alignment : a.size < b.size;
  });
  return true;
}

}  // namespace casebook::simulator
