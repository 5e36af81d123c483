#pragma once

#include <optional>
#include <string>
#include <vector>

#include "simulator/tracer/flow.hpp"

namespace casebook::simulator::tracer {

/// From an address back to the pointer that it was first computed from, in whichever thread.
std::vector<ValueId> pointer_path(Flow& flow, ValueId address);

/// What an address was computed from, as the source has it: a pointer, or a variable in memory.
struct Base {
  std::string name;
  Id type = none;  ///< of the variable, or of what the pointer points to
  std::uint64_t address = 0;
  bool is_pointer = false;
  rec::Line declared;  ///< of a variable
};

/// The first on the path that has a name; with `skips_pointers`, that is a variable in memory.
std::optional<Base> named_base(Flow& flow, const std::vector<ValueId>& path,
                               bool skips_pointers = false);

/// "row[3]" for what a load or a store is to, with its type in `type`; else none.
struct Element {
  std::string base;
  std::string name;
  Scalar scalar;
};
std::optional<Element> element_of(Flow& flow, const Value& access);

}  // namespace casebook::simulator::tracer
