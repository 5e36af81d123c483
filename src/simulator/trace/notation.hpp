#pragma once

#include <map>
#include <string>
#include <vector>

#include "evidence/trace.hpp"
#include "simulator/trace/source_names.hpp"
#include "simulator/trace/statements.hpp"

namespace casebook::simulator::trace {

/// Writes values and statements as a C++ programmer would.
class Notation {
 public:
  Notation(const ValueGraph& graph, ValueId address, const Blame& blame,
           const Statements& statements);

  /// The value that this one is merely another form of.
  ValueId plain(ValueId id) const;
  void give_name(ValueId id, std::string name) { names_[id] = std::move(name); }
  /// Empty if it has none.
  std::string name(ValueId id) const;

  std::string number(ValueId id) const;
  /// A statement's right-hand side: "row * 40 + column", or with `named` false "2 * 40 + 7".
  std::string expression(ValueId id, bool named) const { return operation(id, named).text; }
  /// Whether its operation appears inside the statement that uses it.
  bool is_written_out(ValueId id) const;
  ExpressionShape shape(ValueId id) const;
  /// The values that a statement starts from.
  std::vector<ValueId> operands(ValueId id) const;
  evidence::TraceValue card(ValueId id, std::string name) const;

 private:
  struct Text {
    std::string text;
    int precedence;
  };

  void add_shape(ValueId id, const evidence::Frame& line, ExpressionShape& shape) const;
  bool is_signed(ValueId id) const;
  Text operand(ValueId id, bool named) const;
  Text operation(ValueId id, bool named) const;

  const ValueGraph& graph_;
  const Blame& blame_;
  const Statements& statements_;
  std::vector<bool> is_signed_;
  std::map<ValueId, std::string> names_;
};

}  // namespace casebook::simulator::trace
