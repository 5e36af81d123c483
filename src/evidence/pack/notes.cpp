#include "evidence/pack/notes.hpp"

#include "support/toml_table.hpp"

namespace casebook::evidence {
namespace {

constexpr int last_line = 100'000'000;

std::string optional_text(const TomlTable& table, std::string_view key) {
  return table.has(key) ? table.string(key) : "";
}

}  // namespace

Notes parse_notes(std::string_view toml, const std::string& file_name) {
  const TomlTable root = TomlTable::parse(toml, file_name);
  root.allow_only({"title", "headline", "explanation", "fold", "note", "line_map"});
  Notes notes{.title = optional_text(root, "title"),
              .headline = optional_text(root, "headline"),
              .explanation = optional_text(root, "explanation")};
  for (const TomlTable& fold : root.tables("fold")) {
    fold.allow_only({"file", "first", "last"});
    const int first = fold.integer("first", 1, last_line);
    notes.folds.push_back({fold.string("file"), first, fold.integer("last", first, last_line)});
  }
  for (const TomlTable& note : root.tables("note")) {
    note.allow_only({"file", "line", "text", "spoiler"});
    notes.line_notes.push_back({note.string("file"), note.integer("line", 1, last_line),
                                note.string("text"),
                                note.has("spoiler") && note.boolean("spoiler")});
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
