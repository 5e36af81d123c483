#pragma once

#include <optional>
#include <string>
#include <vector>

#include "evidence/inspect/debugger.hpp"
#include "evidence/inspect/expression.hpp"

namespace casebook::evidence::inspect {

/// The breakpoints, armed for one move along a path.
class Tripwire {
 public:
  /// Watched expressions are those of `frame`. It counts down the breakpoints' ignore counts.
  Tripwire(const Path& path, std::size_t from, const CallFrame& frame,
           std::vector<Breakpoint>& breakpoints);

  /// To be called for each step of the move in turn.
  Stop pass(std::size_t step);

 private:
  struct Armed {
    Breakpoint* breakpoint;
    std::optional<Expression> condition;
    std::optional<Expression> watched;
    std::optional<std::string> value;
  };

  bool holds(const Expression& condition, std::size_t step) const;
  /// None where it cannot be evaluated, as outside its function.
  std::optional<std::string> value_at(const Expression& watched, std::size_t step) const;

  const Path& path_;
  Id call_;
  std::vector<Armed> armed_;
};

}  // namespace casebook::evidence::inspect
