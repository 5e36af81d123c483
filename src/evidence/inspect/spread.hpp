#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "evidence/inspect/expression.hpp"
#include "evidence/inspect/value_text.hpp"

namespace casebook::evidence::inspect {

/// Each thread of the block where this one is: on this line, in this round and this call. Warps
/// get there at different times, so it is no snapshot.
struct Spread {
  struct Cell {
    /// It takes this step. An inactive one has its value from the last step that it shared.
    bool is_active = false;
    ValueText value{"", ValueText::Look::absent};
    std::string rounded;
    /// Its value's rank among the block's, from 0 to 1, so that one wild value flattens nothing.
    std::optional<float> heat;
  };

  std::vector<Cell> threads;
  std::size_t active = 0;
  std::string least;  ///< of the values, if they are numbers
  std::string most;
};

/// With no expression, it only says who is active.
Spread spread_of(const Path& path, std::size_t step, const CallFrame& frame,
                 const Expression* expression, bool in_hex = false);

}  // namespace casebook::evidence::inspect
