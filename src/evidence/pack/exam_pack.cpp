#include "evidence/pack/exam_pack.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <string>

#include "evidence/json_fields.hpp"
#include "evidence/pack/layout.hpp"
#include "support/files.hpp"
#include "support/text.hpp"
#include "support/toml_text.hpp"

namespace casebook::evidence {
namespace {

std::string log_without_stories(std::string_view log) {
  std::string kept;
  for (const std::string_view line : split_lines(log)) {
    Json record = Json::parse(line, nullptr, false);
    const bool had_story = record.is_object() && record.erase("facts") + record.erase("trace") != 0;
    kept += had_story ? record.dump() : std::string(line);
    kept += '\n';
  }
  return kept;
}

std::string notes_without_spoilers(const Notes& notes) {
  std::string text = fmt::format("title = {}\nheadline = {}\n", toml_string(notes.title),
                                 toml_string(notes.headline));
  for (const Notes::Fold& fold : notes.folds) {
    text += fmt::format("\n[[fold]]\nfile = {}\nfirst = {}\nlast = {}\n", toml_string(fold.file),
                        fold.first, fold.last);
  }
  for (const Notes::LineNote& note : notes.line_notes) {
    if (note.spoiler) continue;
    text += fmt::format("\n[[note]]\nfile = {}\nline = {}\ntext = {}\n", toml_string(note.file),
                        note.line, toml_string(note.text));
  }
  for (const Notes::LineMap& map : notes.line_maps) {
    text += fmt::format(
        "\n[[line_map]]\nfile = {}\nfirst = {}\nlast = {}\nto_file = {}\nto_first = {}\n",
        toml_string(map.file), map.first, map.last, toml_string(map.to_file), map.to_first);
  }
  return text;
}

}  // namespace

void save_exam_pack(Pack pack, const std::filesystem::path& folder) {
  const Backend shown = primary_run(pack).backend;
  std::erase_if(pack.runs, [&](const Run& run) { return run.backend != shown; });
  for (Run& run : pack.runs) {
    run.retrace.reset();
    if (run.backend == Backend::cpu) run.log = log_without_stories(run.log);
  }
  pack.after.clear();
  save_pack(pack, folder, Replace::no);
  write_file(folder / notes_file, notes_without_spoilers(pack.notes));
}

}  // namespace casebook::evidence
