#include "workshop/course/case.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "evidence/names.hpp"
#include "support/files.hpp"
#include "support/toml_table.hpp"
#include "workshop/compile/build.hpp"
#include "workshop/compile/nvcc_flags.hpp"
#include "workshop/compile/target.hpp"
#include "workshop/course/causes.hpp"
#include "workshop/course/picture.hpp"
#include "workshop/system/folders.hpp"

namespace casebook::workshop {
namespace {

std::string optional_string(const TomlTable& table, std::string_view key) {
  return table.has(key) ? table.string(key) : "";
}

template <typename Enum>
Enum read_word(const TomlTable& table, std::string_view key, std::string_view example) {
  const std::string word = table.string(key);
  if (const std::optional<Enum> value = evidence::from_name<Enum>(word)) return *value;
  table.fail(key, fmt::format("cannot be \"{}\" (it takes a word such as \"{}\")", word, example));
}

std::vector<evidence::Tool> read_tools(const TomlTable& table) {
  std::vector<evidence::Tool> tools;
  for (const std::string& word : table.strings("tools")) {
    const std::optional<evidence::Tool> tool = sanitizer_tool_named(word);
    if (!tool) table.fail("tools", "takes memcheck, racecheck, initcheck and synccheck");
    tools.push_back(*tool);
  }
  if (tools.empty()) table.fail("tools", "needs at least one tool");
  return tools;
}

Upstream read_upstream(const TomlTable& table) {
  table.allow_only({"project", "file", "function", "report", "fix"});
  return {table.string("project"), table.string("file"), optional_string(table, "function"),
          optional_string(table, "report"), optional_string(table, "fix")};
}

BuildSettings read_build(const TomlTable& table, const std::filesystem::path& folder) {
  table.allow_only({"nvcc_flags", "sources", "architecture", "editable"});
  BuildSettings build{table.strings("nvcc_flags"), table.strings("sources")};
  if (table.has("architecture")) {
    const std::optional<BuildTarget> oldest = target_named(table.string("architecture"));
    if (!oldest || !oldest->variant.empty())
      table.fail("architecture", "takes the oldest that the case runs on, as in \"sm_80\"");
    build.architecture = oldest->architecture;
  }
  for (const std::string& source : build.sources) {
    if (std::filesystem::path(source).has_parent_path() || !is_present(folder / source)) {
      table.fail("sources", fmt::format("names {}, which is not in the case's folder", source));
    }
  }
  build.editable = table.strings("editable");
  for (const std::string& header : build.editable) {
    const std::filesystem::path name = header;
    // nvcc sees the name, and hands it to a shell.
    if (!is_header(name) || plain_name(name.stem()) + name.extension().string() != header) {
      table.fail("editable", fmt::format("names {}, and takes headers with plain names, as in "
                                         "\"choose.cuh\"",
                                         header));
    }
    if (!is_present(folder / header)) {
      table.fail("editable", fmt::format("names {}, which is not in the case's folder", header));
    }
    if (std::ranges::count(build.editable, header) > 1) {
      table.fail("editable", fmt::format("names {} twice", header));
    }
  }
  return build;
}

CheckSettings read_check(const TomlTable& table) {
  table.allow_only({"tools", "sanitizer_flags", "plain_run", "large_runs_plain", "timeout_seconds",
                    "memory_mib"});
  CheckSettings check{
      .tools = read_tools(table),
      .sanitizer_flags = table.strings("sanitizer_flags"),
      .plain_run = table.has("plain_run") && table.boolean("plain_run"),
      .large_runs_plain = table.has("large_runs_plain") && table.boolean("large_runs_plain")};
  if (table.has("timeout_seconds")) {
    check.timeout = std::chrono::seconds(table.integer("timeout_seconds", 1, 3600));
  }
  if (table.has("memory_mib")) check.memory_mib = table.integer("memory_mib", 1, 1'000'000);
  return check;
}

evidence::Index3 read_index(const TomlTable& table, std::string_view key) {
  const std::vector<int> numbers = table.integers(key);
  if (numbers.size() != 3) table.fail(key, "must be three numbers, as in [35, 0, 0]");
  evidence::Index3 index{};
  std::copy(numbers.begin(), numbers.end(), index.begin());
  return index;
}

evidence::facts::Question read_why(const TomlTable& table, const OwnFiles& own_files) {
  table.allow_only({"line", "block", "thread"});
  const CauseLines place = read_line(table, own_files);
  evidence::facts::Question why{.file = place.file, .line = place.first};
  if (table.has("block")) why.block = read_index(table, "block");
  if (table.has("thread")) why.thread = read_index(table, "thread");
  return why;
}

void read_repro(const TomlTable& table, const OwnFiles& own_files, ReproSettings& repro) {
  table.allow_only(
      {"args", "cpu_args", "tools", "kernel", "block", "print_limit", "floats", "why"});
  repro.args = table.strings("args");
  repro.cpu_args = table.has("cpu_args") ? table.strings("cpu_args") : repro.args;
  if (table.has("tools")) repro.tools = read_tools(table);
  if (table.has("print_limit")) repro.print_limit = table.integer("print_limit", 1);
  repro.floats = table.has("floats") && table.boolean("floats");
  if (table.has("why")) repro.why = read_why(table.table("why"), own_files);
  if (!table.has("kernel") && !table.has("block")) return;
  repro.only_block =
      SingleBlock{.kernel = table.string("kernel"), .block = read_index(table, "block")};
}

Expectation read_expectation(const TomlTable& table, const OwnFiles& own_files) {
  table.allow_only({"kind", "line", "origin"});
  Expectation expected;
  if (table.string("kind") != "none") {
    expected.kind = read_word<evidence::Kind>(table, "kind", "out_of_bounds");
  }
  if (table.has("line")) {
    const CauseLines place = read_line(table, own_files);
    expected.line = place.first;
    expected.file = place.file;
  }
  if (table.has("origin")) {
    expected.origin = read_word<evidence::OriginKind>(table, "origin", "wrap");
  }
  return expected;
}

void read_expectations(const TomlTable& table, Case& exercise) {
  table.allow_only({"gpu", "cpu", "wrong_by_rules_alone", "wrong_from"});
  const OwnFiles own_files = exercise.own_files();
  if (table.has("gpu")) exercise.on_gpu = read_expectation(table.table("gpu"), own_files);
  exercise.on_cpu = read_expectation(table.table("cpu"), own_files);
  exercise.wrong_by_rules_alone = table.strings("wrong_by_rules_alone");
  for (const TomlTable& entry : table.tables("wrong_from")) {
    entry.allow_only({"patch", "cuda"});
    exercise.wrong_from_cuda[entry.string("patch")] = entry.integer("cuda", 12);
  }
}

}  // namespace

std::vector<std::string> Case::own_files() const {
  std::vector<std::string> names = build.editable;
  names.insert(names.begin(), broken_file_name);
  return names;
}

int oldest_architecture_of(const Case& exercise) {
  Arguments flags = exercise.build.nvcc_flags;
  std::optional<int> oldest;
  for (const std::string& word : take_architectures(flags)) {
    const int architecture = target_named(word).value_or(BuildTarget{}).architecture;
    oldest = std::min(oldest.value_or(architecture), architecture);
  }
  return std::max(exercise.build.architecture, oldest.value_or(0));
}

Case read_case(const std::filesystem::path& folder) {
  const std::filesystem::path file = folder / "case.toml";
  const TomlTable top = TomlTable::parse(read_file(file), file.string());
  if (top.integer("format", 1) > 1) top.fail("format", "is of a newer Casebook: update this one");
  top.allow_only({"format", "title", "symptom", "difficulty", "topics", "hints", "upstream",
                  "build", "check", "repro", "expect", "cause", "exam"});

  Case exercise{.name = folder.filename().string(),
                .folder = folder,
                .solution_folder = solutions_beside(folder.parent_path()) / folder.filename(),
                .title = top.string("title"),
                .symptom = top.string("symptom"),
                .difficulty = top.integer("difficulty", 1, 3),
                .topics = top.strings("topics"),
                .hints = top.strings("hints"),
                .check = read_check(top.table("check")),
                .is_exam = top.has("exam") && top.boolean("exam")};
  if (exercise.hints.empty() && !exercise.is_exam) top.fail("hints", "needs at least one hint");
  // An exam may lie beside the very solutions that were left out of it.
  if (exercise.is_exam) exercise.solution_folder = folder / "solution";
  if (top.has("upstream")) exercise.upstream = read_upstream(top.table("upstream"));
  if (top.has("build")) exercise.build = read_build(top.table("build"), folder);
  const OwnFiles own_files = exercise.own_files();
  if (top.has("expect") || !exercise.is_exam) read_expectations(top.table("expect"), exercise);
  if (top.has("cause")) exercise.causes = read_causes(top.table("cause"), own_files);
  exercise.repro.tools = exercise.check.tools;
  if (top.has("repro")) read_repro(top.table("repro"), own_files, exercise.repro);
  exercise.picture = read_picture(folder / "picture.txt");
  return exercise;
}

}  // namespace casebook::workshop
