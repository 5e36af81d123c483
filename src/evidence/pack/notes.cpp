#include "evidence/pack/notes.hpp"

#include <utility>

#include "support/text.hpp"
#include "support/toml_table.hpp"

namespace casebook::evidence {
namespace {

constexpr int last_line = 100'000'000;

std::string optional_text(const TomlTable& table, std::string_view key) {
  return table.has(key) ? table.string(key) : "";
}

bool optional_flag(const TomlTable& table, std::string_view key) {
  return table.has(key) && table.boolean(key);
}

Notes::Step parse_step(const TomlTable& table) {
  table.allow_only({"file", "line", "text", "origin", "traced", "hidden", "pinned", "values"});
  Notes::Step step{.text = optional_text(table, "text"),
                   .traced = table.has("traced") ? table.integer("traced", 1, last_line) : 0,
                   .is_origin = optional_flag(table, "origin"),
                   .is_hidden = optional_flag(table, "hidden"),
                   .pinned = optional_text(table, "pinned"),
                   .values = table.strings("values")};
  if (step.traced == 0 && trim(step.text).empty()) {
    if (!step.is_hidden) {
      table.fail("text", "is missing or empty; `traced = 1` takes the simulator's step instead");
    }
    step.traced = 1;
  }
  // The simulator may know no line for a step.
  if (step.traced == 0 || table.has("file") || table.has("line")) {
    step.file = table.string("file");
    step.line = table.integer("line", 1, last_line);
  }
  return step;
}

std::vector<Notes::Step> parse_steps(const TomlTable& root) {
  constexpr std::size_t most_steps = 500;
  const std::vector<TomlTable> tables = root.tables("step");
  if (tables.size() > most_steps) {
    root.fail("step", "may stand at most " + counted(most_steps, "time"));
  }
  std::vector<Notes::Step> steps;
  steps.reserve(tables.size());
  bool has_origin = false;
  for (const TomlTable& table : tables) {
    const Notes::Step& step = steps.emplace_back(parse_step(table));
    if (step.is_origin && !step.is_hidden && std::exchange(has_origin, true)) {
      table.fail("origin", "is true for an earlier step too, and there is just one origin");
    }
  }
  return steps;
}

}  // namespace

Notes parse_notes(std::string_view toml, const std::string& file_name) {
  const TomlTable root = TomlTable::parse(toml, file_name);
  root.allow_only({"title", "headline", "explanation", "fix", "step", "fold", "note", "line_map"});
  Notes notes{.title = optional_text(root, "title"),
              .headline = optional_text(root, "headline"),
              .explanation = optional_text(root, "explanation"),
              .steps = parse_steps(root),
              .fix = optional_text(root, "fix")};
  for (const TomlTable& fold : root.tables("fold")) {
    fold.allow_only({"file", "first", "last"});
    const int first = fold.integer("first", 1, last_line);
    notes.folds.push_back({fold.string("file"), first, fold.integer("last", first, last_line)});
  }
  for (const TomlTable& note : root.tables("note")) {
    note.allow_only({"file", "line", "text", "spoiler"});
    notes.line_notes.push_back({note.string("file"), note.integer("line", 1, last_line),
                                note.string("text"), optional_flag(note, "spoiler")});
  }
  for (const TomlTable& map : root.tables("line_map")) {
    map.allow_only({"file", "first", "last", "to_file", "to_first"});
    const int first = map.integer("first", 1, last_line);
    notes.line_maps.push_back({map.string("file"), first, map.integer("last", first, last_line),
                               map.string("to_file"), map.integer("to_first", 1, last_line)});
  }
  return notes;
}

std::string_view notes_template() {
  return R"(# Yours to edit: a new capture keeps this file. Every key is optional.
# title = "Pooling crashes on large outputs"
# headline = "The Write Lands Before the Output"
# explanation = """What you found, for the Root Cause page."""
# fix = "fix.patch"

# Your own steps, in place of the simulator's. `traced = 1` in place of `text` takes one of those.
# [[step]]
# file = "run.cu"
# line = 31
# text = "The pitch is in bytes, and this adds it to a float pointer."
# origin = true

# Hides lines. A file with no fold of yours gets automatic ones.
# [[fold]]
# file = "run.cu"
# first = 1
# last = 40

# [[note]]
# file = "run.cu"
# line = 85
# text = "This index is an int."

# Shows lines 80 to 90 of the repro as lines 98 to 108 of the upstream file.
# [[line_map]]
# file = "run.cu"
# first = 80
# last = 90
# to_file = "Pooling.cu"
# to_first = 98
)";
}

}  // namespace casebook::evidence
