#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "evidence/facts/value_slice.hpp"
#include "simulator/trace/losses.hpp"
#include "simulator/trace/memory_objects.hpp"
#include "simulator/trace/tracer.hpp"
#include "simulator/trace/value_graph.hpp"

namespace casebook::simulator::trace {

/// How one thread came by the address of the access that its warp is making.
class AddressChain {
 public:
  AddressChain(const Tracer& tracer, const Warp& warp, unsigned lane);

  Blame losses(Suspicion suspicion) const { return find_losses(graph_, address_, suspicion); }
  /// From the thread's indices and the kernel's parameters to the address.
  evidence::facts::ValueSlice slice(const Blame& blame, const Symbolize& symbolize) const;

  /// The pointer that the address was computed from; null if none is seen.
  const Value* base_pointer() const;
  /// The name of that pointer, if it is a parameter whose name is known.
  std::string base_name() const;
  /// For an address in a stack frame: the line that first took it.
  std::optional<evidence::Frame> where_taken() const;

 private:
  std::vector<ValueId> pointer_path() const;

  const Warp& warp_;
  ValueGraph graph_;
  ValueId address_;
};

}  // namespace casebook::simulator::trace
