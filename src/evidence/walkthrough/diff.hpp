#pragma once

#include <cstdint>
#include <optional>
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

/// The start of a diff, and how many lines its rest changes.
struct CutDiff {
  Diff start;
  std::size_t added = 0;
  std::size_t removed = 0;
};

/// Keeps so many of the rows near a change. None if that would lose no change.
std::optional<CutDiff> cut_short(const Diff& diff, std::size_t most_rows);

/// Numbered as in the file before, so an added line has no number. An `absent` line parts the
/// hunks.
std::vector<DiffLine> patch_lines(const Patch& patch);
/// The same of the changed rows and their neighbours.
std::vector<DiffLine> unified(const Diff& diff);

}  // namespace casebook::evidence
