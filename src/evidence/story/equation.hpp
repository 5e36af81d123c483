#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "evidence/trace.hpp"

namespace casebook::evidence::story {

struct Substitution {
  std::string text;                ///< "269 * 8000000" for `m * stride`
  std::vector<TraceValue> unused;  ///< the operands that it does not show
};

/// Puts numbers in the place of names, wherever that cannot change what the expression means.
/// Addresses keep their names.
Substitution substitute(std::string_view expression, const std::vector<TraceValue>& operands);

}  // namespace casebook::evidence::story
