#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include "evidence/facts/memory_object.hpp"
#include "simulator/machine/block.hpp"
#include "simulator/machine/device_memory.hpp"
#include "simulator/machine/launch.hpp"

// The machine's memory, as facts.
namespace casebook::simulator {

using evidence::facts::MemoryObject;
using Symbolize = std::function<evidence::Frames(const HostStack&)>;

MemoryObject object_of(const Allocation& allocation, const Symbolize& symbolize);
/// The one whose slot holds the address.
MemoryObject shared_object(const Launch& launch, std::uint64_t address);
/// How the variable at a valid shared address lies on a GPU; none if it is aligned for any access.
std::optional<evidence::facts::SharedPacking> packing_at(const Launch& launch,
                                                         std::uint64_t address);
}  // namespace casebook::simulator
