#include "evidence/logs/location.hpp"

#include <charconv>

#include "evidence/logs/scanner.hpp"
#include "support/text.hpp"

namespace casebook::evidence {
namespace {

constexpr std::size_t absent = std::string_view::npos;

std::optional<int> whole_line_number(std::string_view digits) {
  int line = 0;
  const char* const last = digits.data() + digits.size();
  const auto [end, error] = std::from_chars(digits.data(), last, line);
  if (error != std::errc{} || end != last || line < 0) return std::nullopt;
  return line;
}

/// `... [0xN] in MODULE`
void take_program_counter(std::string_view& text, Frame& frame) {
  const std::size_t at = text.rfind("[0x");
  if (at == absent) return;
  Scanner after(text.substr(at + 1));
  const auto offset = after.hex();
  if (!offset || !after.take("]")) return;
  frame.offset = *offset;
  if (after.take(" in ")) frame.module = after.rest();
  text = trim(text.substr(0, at));
}

/// cuda-memcheck's `FUNC (KERNEL : 0xN)` and `MODULE (SYMBOL + 0xN)`. True for the second.
bool take_legacy_symbol(std::string_view& text, Frame& frame) {
  const std::size_t offset = text.rfind(" 0x");
  if (!text.ends_with(')') || offset == absent || offset < 2) return false;
  const std::string_view sign = text.substr(offset - 2, 2);
  if (sign != " +" && sign != " :") return false;
  std::size_t open = offset - 2;
  for (int depth = 1; depth > 0;) {
    if (open == 0) return false;
    --open;
    depth += text[open] == ')' ? 1 : text[open] == '(' ? -1 : 0;
  }
  const std::string_view symbol = text.substr(open + 1, offset - 3 - open);
  text = trim(text.substr(0, open));
  if (sign == " :") return false;
  frame.function = symbol;
  frame.module = text;
  return true;
}

/// `FUNC in FILE:LINE`
bool take_trailing_file(std::string_view& text, Frame& frame) {
  const std::size_t colon = text.rfind(':');
  const auto line = colon == absent ? std::nullopt : whole_line_number(text.substr(colon + 1));
  if (!line) return false;
  // A folder's name may hold " in " too, so the first one parts the two.
  Scanner scanner(text.substr(0, colon));
  text = scanner.take("in ") ? "" : scanner.through(" in ").value_or("");
  frame.file = scanner.rest();
  frame.line = *line;
  return true;
}

/// `FILE:LINE:FUNC`
void take_leading_file(std::string_view& text, Frame& frame) {
  for (std::size_t colon = text.find(':'); colon != absent;) {
    const std::size_t next = text.find(':', colon + 1);
    if (next == absent) return;
    if (const auto line = whole_line_number(text.substr(colon + 1, next - colon - 1))) {
      frame.file = text.substr(0, colon);
      frame.line = *line;
      text.remove_prefix(next + 1);
      return;
    }
    colon = next;
  }
}

/// `FUNC at line N`, as someone wrote it from memory.
bool take_bare_line(std::string_view& text, Frame& frame) {
  Scanner scanner(text);
  const auto function = scanner.through(" at line ");
  const auto line = function ? whole_line_number(scanner.rest()) : std::nullopt;
  if (!function || !line) return false;
  text = *function;
  frame.line = *line;
  return true;
}

/// `FUNC+0xN` and `FUNC():0xN`
void drop_offset(std::string_view& text) {
  const std::size_t at = text.rfind("0x");
  if (at == absent || at == 0 || (text[at - 1] != '+' && text[at - 1] != ':')) return;
  if (text.find_first_of(" ()<>", at) == absent) text = text.substr(0, at - 1);
}

bool names_a_module(std::string_view text) {
  return !contains(text, "::") && !text.ends_with(')') &&
         (text.find_first_of("/\\") != absent || contains(text, ".so") || text.ends_with(".dll") ||
          text.ends_with(".exe"));
}

/// `FUNC in MODULE`, whose `[0xN]` someone removed.
void take_trailing_module(std::string_view& text, Frame& frame) {
  const std::size_t at = text.rfind(" in ");
  if (at == absent || frame.offset != 0 || text.find_first_of("()<>", at) != absent) return;
  const std::string_view last = text.substr(at + 4);
  if (last.find(':', 2) != absent) return;  // A file and its line; a drive's colon comes sooner.
  (last.ends_with(".cu") || last.ends_with(".py") ? frame.file : frame.module) = last;
  text = text.substr(0, at);
}

}  // namespace

Frame parse_location(std::string_view text) {
  Frame frame;
  text = trim(text);
  take_program_counter(text, frame);
  if (Scanner scanner(text); scanner.take("0x"))
    text = scanner.through(" in ") ? scanner.rest() : "";
  if (take_legacy_symbol(text, frame)) return frame;
  take_trailing_module(text, frame);
  if (!take_trailing_file(text, frame) && !take_bare_line(text, frame)) {
    take_leading_file(text, frame);
  }
  drop_offset(text);
  const bool is_module = frame.file.empty() && frame.module.empty() && names_a_module(text);
  (is_module ? frame.module : frame.function) = text;
  return frame;
}

}  // namespace casebook::evidence
