#include "workshop/course/causes.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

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

/// Takes "14", "14-16" or "choose.cuh:14-16".
CauseLines read_range(const TomlTable& table, std::string_view key, std::string_view item,
                      const OwnFiles& own_files) {
  CauseLines lines;
  if (const std::size_t colon = item.find(':'); colon != item.npos) {
    lines.file = trim(item.substr(0, colon));
    item.remove_prefix(colon + 1);
    if (std::ranges::count(own_files, lines.file) == 0) {
      table.fail(key, fmt::format("names {}, which is neither {} nor in build.editable", lines.file,
                                  broken_file_name));
    }
  }
  std::istringstream text(std::string(item) + ",");
  char mark = 0;
  text >> lines.first >> mark;
  lines.last = lines.first;
  if (mark == '-') text >> lines.last >> mark;
  if (!text || mark != ',' || lines.first < 1 || lines.last < lines.first) {
    table.fail(key,
               "takes lines and rising ranges of broken.cu, as in \"8, 14-16\", or of an editable "
               "header, as in \"choose.cuh:14-16\"");
  }
  return lines;
}

void read_role(const TomlTable& table, std::string_view key, LineRole role,
               const OwnFiles& own_files, std::vector<CauseLines>& causes) {
  std::istringstream text(table.string(key) + ",");
  for (std::string item; std::getline(text, item, ',');) {
    CauseLines lines = read_range(table, key, item, own_files);
    lines.role = role;
    for (const CauseLines& other : causes) {
      if (other.file != lines.file || other.first > lines.last || lines.first > other.last)
        continue;
      table.fail(key, fmt::format("names line {} again, and a line has one role",
                                  std::max(other.first, lines.first)));
    }
    causes.push_back(std::move(lines));
  }
}

/// The weightiest that any of those lines has.
LineRole role_of(const Case& exercise, const std::string& file, evidence::LineSpan statement) {
  LineRole role = LineRole::elsewhere;
  for (const CauseLines& lines : exercise.causes) {
    if (lines.file == file && statement.meets({lines.first, lines.last})) {
      role = std::min(role, lines.role);
    }
  }
  return role;
}

}  // namespace

std::vector<CauseLines> read_causes(const TomlTable& table, const OwnFiles& own_files) {
  table.allow_only({"lines", "related", "symptom"});
  std::vector<CauseLines> causes;
  read_role(table, "lines", LineRole::cause, own_files, causes);
  if (table.has("related")) read_role(table, "related", LineRole::related, own_files, causes);
  if (table.has("symptom")) read_role(table, "symptom", LineRole::symptom, own_files, causes);
  return causes;
}

CauseLines read_line(const TomlTable& table, const OwnFiles& own_files) {
  if (!table.has_string("line")) {
    const int line = table.integer("line", 1);
    return {.first = line, .last = line};
  }
  const std::string text = table.string("line");
  CauseLines place = read_range(table, "line", text, own_files);
  if (place.last != place.first || contains(text, ",")) {
    table.fail("line", "takes one line, as in 14 or \"choose.cuh:14\"");
  }
  return place;
}

evidence::CauseClaim judge_claim(const Case& exercise, int line, std::string_view because,
                                 const std::string& file) {
  const OwnFiles own_files = exercise.own_files();
  const std::string name = file.empty() ? broken_file_name : file;
  if (std::ranges::count(own_files, name) == 0) {
    throw InputError(fmt::format("{} is not a file to fix in {}: the cause is in {}", name,
                                 exercise.short_name(), fmt::join(own_files, " or ")));
  }
  const std::vector<evidence::LineSpan> statements =
      evidence::statement_spans(evidence::highlight(read_file(exercise.folder / name)));
  if (line < 1 || static_cast<std::size_t>(line) > statements.size()) {
    throw InputError(fmt::format("there is no line {}: the shipped {} of {} has {}", line, name,
                                 exercise.short_name(), counted(statements.size(), "line")));
  }
  evidence::CauseClaim claim{line, printable(trim(because))};
  if (claim.because.size() > evidence::most_reason_bytes) {
    throw InputError(fmt::format("the reason has {} bytes, and may have {}: a sentence will do",
                                 claim.because.size(), evidence::most_reason_bytes));
  }
  if (own_files.size() > 1) claim.file = name;
  if (!exercise.causes.empty()) claim.role = role_of(exercise, name, statements[line - 1]);
  return claim;
}

void prove_causes(const Case& exercise) {
  if (exercise.causes.empty()) return;
  bool cause_has_code = false;
  for (const CauseLines& lines : exercise.causes) {
    const std::vector<evidence::CodeLine> code =
        evidence::highlight(read_file(exercise.folder / lines.file));
    const std::vector<evidence::LineSpan> statements = evidence::statement_spans(code);
    if (static_cast<std::size_t>(lines.last) > code.size()) {
      throw InputError(fmt::format("[cause] in case.toml names line {}, and {} has {}", lines.last,
                                   lines.file, counted(code.size(), "line")));
    }
    for (int line = lines.first; line <= lines.last; ++line) {
      cause_has_code |= lines.role == LineRole::cause && evidence::has_code(code[line - 1]);
      if (role_of(exercise, lines.file, statements[line - 1]) == lines.role) continue;
      throw InputError(
          fmt::format("[cause] in case.toml gives two roles to the statement on line {} of {}",
                      line, lines.file));
    }
  }
  if (!cause_has_code) throw InputError("[cause] in case.toml has no code on any of its lines");
  for (const Expectation& expected : {exercise.on_gpu.value_or(Expectation{}), exercise.on_cpu}) {
    const std::optional<int> blamed = expected.line;
    if (!blamed) continue;
    const evidence::CauseClaim claim = judge_claim(exercise, *blamed, "", expected.file);
    if (claim.role != LineRole::elsewhere) continue;
    throw InputError(fmt::format(
        "[cause] in case.toml leaves out line {}, where the failure is expected to show",
        line_of(claim)));
  }
}

}  // namespace casebook::workshop
