#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "evidence/cause_claim.hpp"
#include "workshop/course/case.hpp"

namespace casebook {
class TomlTable;
}

namespace casebook::workshop {

/// The names of the files that a learner edits, with broken.cu first.
using OwnFiles = std::vector<std::string>;

/// Reads the `[cause]` table of a `case.toml`. Throws InputError.
std::vector<CauseLines> read_causes(const TomlTable& table,
                                    const OwnFiles& own_files = {broken_file_name});

/// Reads a table's `line`, as in 14 or "choose.cuh:14". Throws InputError.
CauseLines read_line(const TomlTable& table, const OwnFiles& own_files);

/// Judges a line of that shipped file, by default broken.cu; any line of a statement stands for all
/// of it. Throws InputError for a file that is not the learner's, a line that it lacks, or a reason
/// that is too long.
evidence::CauseClaim judge_claim(const Case& exercise, int line, std::string_view because,
                                 const std::string& file = "");

/// Throws InputError if the causes do not fit their files, or leave out a line that a tool blames.
void prove_causes(const Case& exercise);

}  // namespace casebook::workshop
