#pragma once

#include <string_view>
#include <vector>

#include "evidence/cause_claim.hpp"
#include "workshop/course/case.hpp"

namespace casebook {
class TomlTable;
}

namespace casebook::workshop {

/// Reads the `[cause]` table of a `case.toml`. Throws InputError.
std::vector<CauseLines> read_causes(const TomlTable& table);

/// Judges a line of the shipped broken.cu; any line of a statement stands for all of it. Throws
/// InputError for a line that the file lacks, or a reason that is too long.
evidence::CauseClaim judge_claim(const Case& exercise, int line, std::string_view because);

/// Throws InputError if the causes do not fit broken.cu, or leave out a line that a tool blames.
void prove_causes(const Case& exercise);

}  // namespace casebook::workshop
