#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "evidence/inspect/moment.hpp"

namespace casebook::evidence::inspect {

/// A C++ expression without calls or assignments, such as `row[i + 1].x` or `(long)n * 4`. It is
/// read once, and can then be evaluated in any thread.
class Expression {
 public:
  static constexpr std::size_t most_characters = 500;

  /// Throws InputError, in cuda-gdb's words where it has some.
  Expression(std::string_view text, const Types& types);

  const std::string& text() const { return text_; }
  /// Throws InputError for a name that the frame lacks, or an operand that is not known.
  Value evaluate(const Moment& moment, const CallFrame& frame) const;

 private:
  class Reader;
  struct Node {
    enum class Kind : std::uint8_t { literal, name, unary, binary, element, member, cast, choice };

    Kind kind = Kind::literal;
    std::string word;  ///< the name or the operator
    std::vector<Node> operands;
    Value value;  ///< a literal, or with just a type, what to convert to
  };

  static Value evaluate(const Node& node, const Moment& moment, const CallFrame& frame);

  std::string text_;
  Node root_;
};

}  // namespace casebook::evidence::inspect
