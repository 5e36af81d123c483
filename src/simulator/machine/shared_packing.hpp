#pragma once

#include <cstdint>
#include <vector>

#include "simulator/machine/function.hpp"

// ptxas puts a kernel's `__shared__` variables one after another, each at the next multiple of its
// declared alignment. So whether a float array can be read as float4 depends on its neighbours.
// The orders here are those that an H100 showed: see `packing` in the conformance suite.
namespace casebook::simulator {

/// The variables of a kernel and of what it calls by name, in the order of their first mention.
/// Dynamic shared memory is left out: it follows them at a multiple of 16.
std::vector<std::uint32_t> shared_slots_of(Function& kernel);

/// Puts them in the order of their addresses on a GPU. False if that order is not known.
bool sort_as_packed(const Function& kernel, std::vector<std::uint32_t>& slots);

}  // namespace casebook::simulator
