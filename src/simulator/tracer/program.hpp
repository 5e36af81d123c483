#pragma once

#include <map>
#include <optional>
#include <string>

#include "simulator/machine/launch.hpp"
#include "simulator/recorder/planner.hpp"
#include "simulator/tracer/control_flow.hpp"
#include "simulator/tracer/tape.hpp"

namespace casebook::simulator::tracer {

namespace rec = evidence::recording;
using rec::Id;
using rec::none;

/// One call of one of the user's functions, inlined or not.
struct Scope {
  const CallRecord* call = nullptr;
  Id body = none;

  bool operator==(const Scope&) const = default;
};

/// A line within such a call. What a library does belongs to the line that called it.
struct Where {
  Scope scope;
  rec::Line line;

  bool operator==(const Where&) const = default;
};

/// A number or a pointer inside a variable.
struct Scalar {
  std::string suffix;  ///< "", ".first" or "[2].x"
  Id type = none;
};

/// What is known of the program before it runs. The plans are those that a recording is made by, so
/// a story and Inspect agree on lines, names and values.
class Program {
 public:
  recorder::Lines& lines() { return lines_; }
  SourceText& sources() { return planner_.sources(); }
  const recorder::FunctionPlan& plan(const Function& function) { return planner_.plan(function); }
  const recorder::InstructionPlan& plan(const Instruction& instruction, const CallRecord& call);
  const ControlFlow& flow(const Function& function);

  Where where(const Instruction& instruction, const CallRecord& call);
  /// The line that made the call.
  Where caller_of(Scope scope);
  const recorder::Body& body(Scope scope) { return plan(*scope.call->function).bodies[scope.body]; }
  evidence::Frame frame(const Where& where);
  evidence::Frame frame(rec::Line line) const;

  const rec::Variable& variable(const recorder::Home& home) const {
    return symbols_.variables[home.variable];
  }
  /// `none` is void.
  const rec::Type& type(Id id) const;
  /// None unless these bytes of the type are exactly one scalar.
  std::optional<Scalar> scalar_in(Id type, std::uint64_t offset, std::uint64_t size) const;
  /// The shared, global or constant variable that starts at a generic address.
  std::optional<rec::Variable> static_at(std::uint64_t address, const Launch& launch);
  /// The variable that holds that byte of a call's frame while the instruction runs.
  const recorder::Home* home_at(const CallRecord& call, std::uint64_t offset,
                                const Instruction& instruction);

 private:
  Where resolve(const recorder::Place& place, const CallRecord& call);

  rec::Recording symbols_;
  recorder::Lines lines_{symbols_.files};
  recorder::Planner planner_{symbols_, lines_};
  std::map<const Function*, ControlFlow> flows_;
  std::map<std::pair<std::uint64_t, const Launch*>, std::optional<rec::Variable>> statics_;
};

}  // namespace casebook::simulator::tracer
