#pragma once

#include <span>
#include <vector>

#include "evidence/walkthrough/syntax.hpp"

// What belongs together in a source file, told from its tokens alone. Lines count from 1.
namespace casebook::evidence {

struct LineSpan {
  int first = 0;
  int last = 0;

  bool holds(int line) const { return line >= first && line <= last; }
  bool meets(LineSpan other) const { return first <= other.last && other.first <= last; }
  bool operator==(const LineSpan&) const = default;
};

/// Whether there is more on it than space and comments.
bool has_code(const CodeLine& line);

/// For each line, those of the statement or the heading that it is a part of.
std::vector<LineSpan> statement_spans(std::span<const CodeLine> code);

/// What a reader of those lines must also see: their whole statements, the headings of the blocks
/// and the function around them, and the statements that declare or set the names that they use.
std::vector<LineSpan> spans_needed_by(std::span<const CodeLine> code, std::span<const int> lines);

}  // namespace casebook::evidence
