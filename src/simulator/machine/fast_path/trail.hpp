#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "evidence/finding.hpp"
#include "simulator/machine/device_memory.hpp"
#include "simulator/machine/instruction.hpp"

namespace casebook::simulator {
struct Function;
}

namespace casebook::simulator::fast_path {

struct Reach;

/// Some elements of an allocation, each aligned to its size.
class ElementSet {
 public:
  ElementSet(const Allocation& allocation, std::uint32_t element_size);

  void add(const Reach& reach);
  /// In order, and none touches the next.
  std::vector<ByteRange> ranges() const;

 private:
  unsigned shift_;
  std::uint64_t skew_;  ///< from the last aligned address to the allocation's start
  std::vector<std::uint64_t> words_;
};

/// All that one instruction did to one allocation, in a launch on the fast path.
struct Trail {
  const Function& kernel;
  const evidence::LaunchShape& shape;
  const Instruction& instruction;
  const Allocation& allocation;
  // Its first access.
  evidence::Index3 thread;
  evidence::Index3 block;
  std::uint64_t offset;
  /// Empty unless an observer needs them. Reads of what the launch itself wrote may be left out.
  std::vector<ByteRange> ranges;

  evidence::Access access() const { return instruction.effects.memory.value(); }
};

}  // namespace casebook::simulator::fast_path
