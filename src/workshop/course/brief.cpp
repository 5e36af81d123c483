#include "workshop/course/brief.hpp"

#include <utility>

#include "support/files.hpp"
#include "support/text.hpp"
#include "workshop/system/folders.hpp"

namespace casebook::workshop {

std::vector<markdown::Block> read_brief(const Case& exercise) {
  using Kind = markdown::Block::Kind;
  std::vector<markdown::Block> kept;
  if (!is_present(exercise.brief_file())) return kept;
  for (markdown::Block& block :
       markdown::read_blocks(printable(read_file(exercise.brief_file())))) {
    if (block.kind == Kind::code || block.kind == Kind::verbatim) {
      const std::string lines = std::exchange(block.text, {});
      for (const std::string_view line : split_lines(lines)) {
        if (trim(line).starts_with("casebook ") && contains(line, exercise.name_before_slug()))
          continue;
        block.text.append(line) += '\n';
      }
    }
    if (!block.text.empty() && block.kind != Kind::details) kept.push_back(std::move(block));
  }
  return kept;
}

std::vector<std::string> task_paragraphs(std::string_view brief) {
  using Kind = markdown::Block::Kind;
  std::vector<std::string> paragraphs;
  bool in_task = false;
  for (const markdown::Block& block : markdown::read_blocks(brief)) {
    if (!in_task) {
      in_task = block.marker == "##" && block.text == "Task";
      continue;
    }
    const bool ends_task = block.kind == Kind::heading || block.kind == Kind::code;
    if (ends_task || trim(block.text).starts_with('<')) break;
    paragraphs.push_back(block.marker + std::string(trim(block.text)));
  }
  return paragraphs;
}

}  // namespace casebook::workshop
