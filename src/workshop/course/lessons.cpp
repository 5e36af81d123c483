#include "workshop/course/lessons.hpp"

#include <algorithm>
#include <utility>

#include "evidence/pack/layout.hpp"
#include "evidence/pack/notes.hpp"
#include "support/encoding.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/text.hpp"
#include "workshop/system/folders.hpp"

namespace casebook::workshop {
namespace {

constexpr std::size_t most_lesson_bytes = 1 << 20;

/// Leaves out the lines that part slides, and comments that begin a line.
std::string without_slide_marks(std::string_view text) {
  std::string kept;
  bool in_code = false;
  bool in_comment = false;
  for (const std::string_view line : split_lines(text)) {
    in_comment |= !in_code && trim(line).starts_with("<!--");
    if (!in_comment && trim(line).starts_with("```")) in_code = !in_code;
    if (in_code || (!in_comment && trim(line) != "---" && !trim(line).empty())) {
      kept.append(line) += '\n';
    } else if (!kept.empty() && !kept.ends_with("\n\n")) {
      kept += '\n';
    }
    if (contains(line, "-->")) in_comment = false;
  }
  return kept;
}

std::string transcript_title(const std::filesystem::path& folder) {
  try {
    const std::filesystem::path file = folder / evidence::notes_file;
    return printable_line(
        evidence::parse_notes(read_file(file, most_lesson_bytes), file.string()).title);
  } catch (const InputError&) {
    return "";  // Notes are optional, and opening the pack reports a mistake in them.
  }
}

}  // namespace

std::vector<markdown::Block> Lesson::blocks() const {
  std::vector<markdown::Block> parts = markdown::read_blocks(text);
  if (!parts.empty() && parts[0].marker == "#" && parts[0].text == title)
    parts.erase(parts.begin());
  if (!parts.empty()) parts[0].after_blank = false;
  return parts;
}

std::optional<Lesson> read_lesson(const Catalogue& catalogue, const std::string& name) {
  const auto module = std::ranges::find(catalogue.modules, name, &Module::name);
  const bool is_module = module != catalogue.modules.end();
  if (!is_module && name != cheat_sheet_name) return std::nullopt;
  for (const std::filesystem::path& folder : catalogue.lessons_folders) {
    const std::filesystem::path file = folder / (name + ".md");
    if (!is_present(file)) continue;
    return Lesson{name, is_module ? printable_line(module->title) : "Cheat sheet",
                  without_slide_marks(printable(decode_text(read_file(file, most_lesson_bytes))))};
  }
  return std::nullopt;
}

std::vector<Lesson> read_lessons(const Catalogue& catalogue) {
  std::vector<Lesson> lessons;
  const auto add = [&](const std::string& name) {
    if (auto lesson = read_lesson(catalogue, name)) lessons.push_back(std::move(*lesson));
  };
  for (const Module& module : catalogue.modules) add(module.name);
  add(cheat_sheet_name);
  return lessons;
}

std::vector<Transcript> transcripts_of(const Catalogue& catalogue) {
  std::vector<Transcript> transcripts;
  for (const std::filesystem::path& lessons : catalogue.lessons_folders) {
    for (const std::filesystem::path& folder : entries_of(lessons / "transcripts")) {
      const std::string name = folder.filename();
      const bool is_known = std::ranges::count(transcripts, name, &Transcript::name) != 0;
      if (is_known || !is_present(folder / evidence::manifest_file)) continue;
      transcripts.push_back({name, transcript_title(folder), folder});
    }
  }
  std::ranges::sort(transcripts, {}, &Transcript::name);
  return transcripts;
}

}  // namespace casebook::workshop
