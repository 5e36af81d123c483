#include "workshop/course/brief.hpp"

#include "support/markdown.hpp"
#include "support/text.hpp"

namespace casebook::workshop {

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
