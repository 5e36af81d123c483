#pragma once

#include <map>
#include <string>
#include <vector>

#include "evidence/story/statements.hpp"
#include "evidence/trace.hpp"

namespace casebook::evidence::story {

/// How an expression is built, as far as both the source and the compiled code show it.
struct ExpressionShape {
  std::vector<Operation> operators;
  unsigned calls = 0;
  unsigned conversions = 0;  ///< from a float, which the source may write as a call or not at all
  bool is_load = false;
  bool is_address = false;

  /// Whether the assignment's variable can be trusted to be this expression's value.
  bool matches(const facts::Assignment& written) const;
};

/// Writes values and statements as a C++ programmer would.
class Notation {
 public:
  Notation(const ValueSlice& slice, const Statements& statements);

  /// The value that this one is merely another form of.
  ValueId plain(ValueId id) const { return plain_[id]; }
  void give_name(ValueId id, std::string name);
  /// Empty if it has none.
  std::string name(ValueId id) const;

  std::string number(ValueId id) const;
  /// What a damaged value should have been.
  std::string true_number(ValueId id) const;
  /// A statement's right-hand side: "row * 40 + column", or with `named` false "2 * 40 + 7".
  std::string expression(ValueId id, bool named) const { return operation(id, named).text; }
  /// Whether its operation appears inside the statement that uses it.
  bool is_written_out(ValueId id) const;
  ExpressionShape shape(ValueId id) const;
  /// The values that a statement starts from.
  std::vector<ValueId> operands(ValueId id) const;
  TraceValue card(ValueId id, std::string name) const;

 private:
  struct Text {
    std::string text;
    int precedence;
  };

  void add_shape(ValueId id, Line line, ExpressionShape& shape) const;
  bool is_signed(ValueId id) const;
  Text operand(ValueId id, bool named) const;
  Text operation(ValueId id, bool named) const;

  const std::vector<Value>& values_;
  const Statements& statements_;
  std::vector<ValueId> plain_;
  std::map<ValueId, std::string> names_;
};

}  // namespace casebook::evidence::story
