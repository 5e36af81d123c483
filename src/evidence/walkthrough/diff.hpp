#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "evidence/pack/pack.hpp"
#include "evidence/walkthrough/syntax.hpp"
#include "support/patch.hpp"

namespace casebook::evidence {

enum class Change : std::uint8_t { same, removed, added, absent };

/// A line of a diff. `absent` pads the side of a row that has no line.
struct DiffLine {
  Change change = Change::absent;
  int number = 0;
  CodeLine code;
};

struct DiffRow {
  DiffLine left;
  DiffLine right;
  bool near_change = false;  ///< within three rows of a change: the others may be folded
};

/// Two files side by side.
struct Diff {
  std::string left_title;
  std::string right_title;
  std::vector<DiffRow> rows;
};

Diff side_by_side(const SourceFile& before, const SourceFile& after);
/// Of a file that is not at hand: its hunks alone, with an empty row between them.
Diff side_by_side(const FilePatch& change);

/// Numbered as in the file before, so an added line has no number. An `absent` line parts the
/// hunks.
std::vector<DiffLine> patch_lines(const Patch& patch);
/// The same of the changed rows and their neighbours.
std::vector<DiffLine> unified(const Diff& diff);

}  // namespace casebook::evidence
