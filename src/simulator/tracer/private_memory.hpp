#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

#include "simulator/machine/launch.hpp"
#include "simulator/tracer/value_graph.hpp"

namespace casebook::simulator::tracer {

/// Which values lie in a thread's local memory and parameters. It follows single bytes, since a
/// struct is copied in pieces that ignore its members.
class PrivateMemory {
 public:
  PrivateMemory(ValueGraph& graph, const Launch& launch) : graph_(graph), launch_(launch) {}

  // Addresses are local ones. `seen` has the type, bits and spot of the result.
  void store(std::uint64_t address, ValueId value, unsigned size);
  void copy(std::uint64_t to, std::uint64_t from, unsigned size);
  void forget(std::uint64_t address, unsigned size);
  ValueId load(std::uint64_t address, Value seen);
  ValueId load_kernel_parameter(std::uint32_t offset, Value seen);
  /// The bytes from `first` on of the values laid end to end.
  ValueId repack(std::span<const ValueId> values, unsigned first, Value seen);

 private:
  struct Byte {
    std::optional<ValueId> value;  ///< none for the kernel's parameters
    std::uint32_t index = 0;

    bool operator==(const Byte&) const = default;
  };
  using Bytes = std::vector<Byte>;

  Bytes bytes_of(ValueId value) const;
  ValueId assemble(const Bytes& bytes, Value seen);
  ValueId part_of(ValueId whole, std::uint32_t first, Value seen);
  ValueId parameter_at(std::uint32_t offset, Value seen);

  ValueGraph& graph_;
  const Launch& launch_;
  std::unordered_map<std::uint64_t, Byte> memory_;
  std::unordered_map<ValueId, Bytes> pieces_;  ///< of values that are made of other values' bytes
};

}  // namespace casebook::simulator::tracer
