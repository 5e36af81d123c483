#pragma once

#include <cstdint>
#include <set>
#include <tuple>

#include "simulator/tracer/value_graph.hpp"

namespace casebook::simulator::tracer {

/// Gives one thread's values the names of the variables that hold them. Each function returns the
/// value to go on with, which is the one that it was given if there is no such variable.
class VariableNames {
 public:
  VariableNames(Program& program, ValueGraph& graph) : program_(program), graph_(graph) {}

  ValueId set(ValueId value, const recorder::Home& home, const Spot& spot);
  /// As an inlined call begins.
  ValueId give(ValueId value, const recorder::Home& home, const Spot& spot);
  ValueId give_back(ValueId value, const Spot& spot);
  /// Addresses are local ones.
  ValueId store(ValueId value, std::uint64_t address, const Spot& spot);
  ValueId load(ValueId value, std::uint64_t address, const Spot& spot);
  /// Names it in place.
  void name_parameter(Value& value);

 private:
  void name_from_heading(Value& value, const Function& kernel);
  struct Slot {
    const recorder::Home* home = nullptr;
    const CallRecord* call = nullptr;
    Scalar scalar;
  };

  std::optional<Slot> slot_at(std::uint64_t address, unsigned size, const Spot& spot);
  ValueId named(ValueId value, const Slot& slot, Role role, const Spot& spot);
  ValueId assigned(ValueId value, const Slot& slot, const Spot& spot);

  Program& program_;
  ValueGraph& graph_;
  std::set<std::tuple<const CallRecord*, const recorder::Home*, std::string>> passed_;
};

}  // namespace casebook::simulator::tracer
