#pragma once

#include <cstdint>
#include <string_view>

namespace casebook::evidence {

/// What a check says of a learner's attempt.
enum class Verdict : std::uint8_t { pass, fail, not_judged };

std::string_view name_of(Verdict verdict);

}  // namespace casebook::evidence
