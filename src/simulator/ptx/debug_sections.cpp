#include "simulator/ptx/debug_sections.hpp"

#include "simulator/ptx/lexer.hpp"
#include "simulator/ptx/term_parser.hpp"

namespace casebook::ptx {
namespace {

std::uint64_t take_datum(Lexer& lexer, std::vector<std::string_view>& symbols) {
  Term term;
  if (lexer.at(Token::Kind::directive)) {
    // Another section's name, which stands for its start.
    lexer.take();
    parse_addends(lexer, term);
    return term.bits;
  }
  term = parse_term(lexer);
  if (term.name.empty()) return term.bits;
  symbols.push_back(term.name);
  return (std::uint64_t{symbols.size()} << 32) + term.bits;
}

}  // namespace

DebugSections assemble_debug_sections(const Module& module) {
  DebugSections sections;
  for (const auto& [name, text] : module.sections) {
    std::string& bytes = sections.bytes[name];
    Lexer lexer(text);
    lexer.expect("{");
    while (!lexer.accept("}")) {
      const std::string_view width = lexer.take(Token::Kind::directive);
      const std::size_t size = width == ".b8" ? 1 : width == ".b16" ? 2 : width == ".b32" ? 4 : 8;
      do {
        const std::uint64_t datum = take_datum(lexer, sections.symbols);
        bytes.append(reinterpret_cast<const char*>(&datum), size);
      } while (lexer.accept(","));
    }
  }
  return sections;
}

}  // namespace casebook::ptx
