#pragma once

#include <filesystem>
#include <span>
#include <vector>

#include "cli/shared/console.hpp"
#include "evidence/pages/attempt.hpp"
#include "workshop/course/case.hpp"

namespace casebook::cli {

/// Your Attempt, as the viewer has it too, under the case's name. `attempt` tells `result`.
void print_verdict(const workshop::Case& exercise, const workshop::CheckResult& result,
                   const evidence::Attempt& attempt);

/// Those in `source` are shown with their lines, under the name `file`, and so are those in the
/// headers beside it.
void print_compiler_errors(const std::vector<workshop::Diagnostic>& errors,
                           const evidence::SourceFile& source, const std::filesystem::path& file,
                           std::span<const evidence::SourceFile> headers = {});

/// The first finding cut down to its few lines, and a line for each other kind.
void print_findings(const evidence::Run& run, const evidence::FrameJudge& judge);

}  // namespace casebook::cli
