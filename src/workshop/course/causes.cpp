#include "workshop/course/causes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>

#include "evidence/walkthrough/code_spans.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/text.hpp"
#include "support/toml_table.hpp"

namespace casebook::workshop {
namespace {

using evidence::LineRole;

void read_role(const TomlTable& table, std::string_view key, LineRole role,
               std::vector<CauseLines>& causes) {
  std::istringstream text(table.string(key) + ",");
  do {
    CauseLines lines{role};
    char mark = 0;
    text >> lines.first >> mark;
    lines.last = lines.first;
    if (mark == '-') text >> lines.last >> mark;
    if (!text || mark != ',' || lines.first < 1 || lines.last < lines.first) {
      table.fail(key, "takes lines and rising ranges of broken.cu, as in \"8, 14-16\"");
    }
    for (const CauseLines& other : causes) {
      if (other.first > lines.last || lines.first > other.last) continue;
      table.fail(key, fmt::format("names line {} again, and a line has one role",
                                  std::max(other.first, lines.first)));
    }
    causes.push_back(lines);
  } while (!(text >> std::ws).eof());
}

/// The weightiest that any of those lines has.
LineRole role_of(const Case& exercise, evidence::LineSpan statement) {
  LineRole role = LineRole::elsewhere;
  for (const CauseLines& lines : exercise.causes) {
    if (statement.meets({lines.first, lines.last})) role = std::min(role, lines.role);
  }
  return role;
}

}  // namespace

std::vector<CauseLines> read_causes(const TomlTable& table) {
  table.allow_only({"lines", "related", "symptom"});
  std::vector<CauseLines> causes;
  read_role(table, "lines", LineRole::cause, causes);
  if (table.has("related")) read_role(table, "related", LineRole::related, causes);
  if (table.has("symptom")) read_role(table, "symptom", LineRole::symptom, causes);
  return causes;
}

evidence::CauseClaim judge_claim(const Case& exercise, int line, std::string_view because) {
  const std::vector<evidence::LineSpan> statements =
      evidence::statement_spans(evidence::highlight(read_file(exercise.broken_file())));
  if (line < 1 || static_cast<std::size_t>(line) > statements.size()) {
    throw InputError(fmt::format("there is no line {}: the shipped {} of {} has {}", line,
                                 broken_file_name, exercise.short_name(),
                                 counted(statements.size(), "line")));
  }
  evidence::CauseClaim claim{line, printable(trim(because))};
  if (claim.because.size() > evidence::most_reason_bytes) {
    throw InputError(fmt::format("the reason has {} bytes, and may have {}: a sentence will do",
                                 claim.because.size(), evidence::most_reason_bytes));
  }
  if (!exercise.causes.empty()) claim.role = role_of(exercise, statements[line - 1]);
  return claim;
}

void prove_causes(const Case& exercise) {
  if (exercise.causes.empty()) return;
  const std::vector<evidence::CodeLine> code =
      evidence::highlight(read_file(exercise.broken_file()));
  const std::vector<evidence::LineSpan> statements = evidence::statement_spans(code);
  bool cause_has_code = false;
  for (const CauseLines& lines : exercise.causes) {
    if (static_cast<std::size_t>(lines.last) > code.size()) {
      throw InputError(fmt::format("[cause] in case.toml names line {}, and {} has {}", lines.last,
                                   broken_file_name, counted(code.size(), "line")));
    }
    for (int line = lines.first; line <= lines.last; ++line) {
      cause_has_code |= lines.role == LineRole::cause && evidence::has_code(code[line - 1]);
      if (role_of(exercise, statements[line - 1]) == lines.role) continue;
      throw InputError(
          fmt::format("[cause] in case.toml gives two roles to the statement on line {}", line));
    }
  }
  if (!cause_has_code) throw InputError("[cause] in case.toml has no code on any of its lines");
  for (const std::optional<int>& blamed : {exercise.on_gpu.line, exercise.on_cpu.line}) {
    if (!blamed || judge_claim(exercise, *blamed, "").role != LineRole::elsewhere) continue;
    throw InputError(fmt::format(
        "[cause] in case.toml leaves out line {}, where the failure is expected to show", *blamed));
  }
}

}  // namespace casebook::workshop
