#include "workshop/course/skeleton.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "evidence/pack/layout.hpp"
#include "evidence/pack/notes.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/markdown.hpp"
#include "support/text.hpp"

namespace casebook::workshop {
namespace {

/// What an author is meant to write anew in one file.
using Passages = std::vector<std::string>;

Passages manifest_passages(const std::filesystem::path& file) {
  const Case read = read_case(file.parent_path());
  Passages passages = {read.symptom, read.upstream.project, read.upstream.report};
  passages.insert(passages.end(), read.hints.begin(), read.hints.end());
  return passages;
}

Passages notes_passages(const std::filesystem::path& file) {
  const evidence::Notes notes = evidence::parse_notes(read_file(file), file.string());
  return {notes.headline, notes.explanation};
}

/// Headings, commands and the folded report's frame are the same in every case.
Passages prose_passages(const std::filesystem::path& file) {
  using Kind = markdown::Block::Kind;
  Passages passages;
  for (const markdown::Block& block : markdown::read_blocks(read_file(file))) {
    if (block.kind == Kind::paragraph) passages.push_back(block.text);
    if (block.kind != Kind::details) continue;
    for (const std::string_view line : split_lines(block.text)) {
      if (!line.starts_with('<')) passages.emplace_back(line);
    }
  }
  return passages;
}

Passages code_passages(const std::filesystem::path& file) { return {read_file(file)}; }

}  // namespace

std::vector<std::string> skeleton_leftovers(const std::filesystem::path& template_folder,
                                            const Case& exercise) {
  std::vector<std::string> sentences;
  const auto compare = [&](std::string_view name, const std::filesystem::path& sample,
                           const std::filesystem::path& own, auto passages_of) {
    try {
      Passages left = passages_of(sample);
      const Passages written = passages_of(own);
      std::erase_if(left, [&](const std::string& passage) {
        return trim(passage).empty() || std::ranges::count(written, passage) == 0;
      });
      if (left.empty()) return;
      std::string_view first = left[0];
      sentences.push_back(fmt::format(
          "{} still has the skeleton's text: \"{}\"{}", name, ellipsize(take_line(first), 50),
          left.size() == 1 ? "" : fmt::format(", and {} more", left.size() - 1)));
    } catch (const InputError&) {
      return;  // Whatever needs that file says what is wrong with it.
    }
  };
  const auto compare_own = [&](const std::filesystem::path& name, auto passages_of) {
    compare(name.string(), template_folder / name, exercise.folder / name, passages_of);
  };
  compare_own("case.toml", manifest_passages);
  compare_own(broken_file_name, code_passages);
  compare_own("README.md", prose_passages);
  compare_own(exercise.pack_folder().filename() / evidence::notes_file, notes_passages);
  compare("the solution's README.md", template_folder / "solution/README.md",
          exercise.solution_folder / "README.md", prose_passages);
  return sentences;
}

}  // namespace casebook::workshop
