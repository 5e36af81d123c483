#pragma once

#include <map>
#include <set>
#include <string_view>
#include <vector>

#include "simulator/checks/source_text.hpp"
#include "simulator/recorder/debug_info.hpp"
#include "simulator/recorder/function_plan.hpp"
#include "simulator/recorder/type_table.hpp"

namespace casebook::simulator::recorder {

/// Reads the functions that a block runs, and fills in a recording's types, scopes and variables.
class Planner {
 public:
  /// A shared, global or constant variable, with its generic address.
  struct Static {
    rec::Variable variable;
    std::uint64_t address = 0;
  };

  Planner(rec::Recording& out, Lines& lines) : out_(out), lines_(lines), types_(out.types) {}

  /// Throws Unsupported.
  const FunctionPlan& plan(const Function& function);
  /// The user's own, that code has used: of the functions so far, and outside any.
  std::vector<Static> statics(std::uint64_t dynamic_shared_bytes);

  SourceText& sources() { return sources_; }

 private:
  struct Reading {
    const DebugInfo& info;
    const FunctionNames& names;
    FunctionPlan& plan;
  };
  struct DeclaredStatic {
    const DebugInfo* info = nullptr;
    Die die;
    Id scope = none;
  };

  const DebugInfo& info_of(const Module& module);
  Id add_scope(Id parent);
  void read_children(const Reading& reading, const Die& parent, Place place, std::uint32_t begin);
  void read_inlined(const Reading& reading, const Die& die, Place outer);
  void read_variable(const Reading& reading, const Die& die, Place place, std::uint32_t begin);

  rec::Recording& out_;
  Lines& lines_;
  TypeTable types_;
  SourceText sources_;
  std::map<const Module*, DebugInfo> infos_;
  std::map<const Function*, FunctionPlan> plans_;
  std::vector<DeclaredStatic> statics_;
};

}  // namespace casebook::simulator::recorder
