#pragma once

#include <string_view>
#include <vector>

#include "evidence/walkthrough/walkthrough.hpp"

namespace casebook::evidence {

/// A decimal or 0x word in hex, signed and unsigned, at 32 bits if it fits. Empty for any other.
std::vector<Card> number_forms(std::string_view word);

ValueView value_view(const TraceValue& value);

}  // namespace casebook::evidence
