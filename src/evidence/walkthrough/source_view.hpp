#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "evidence/walkthrough/syntax.hpp"

namespace casebook::evidence {

struct SourceLine {
  std::string label;  ///< its number on the screen, which a line map may have changed
  CodeLine code;
  std::vector<std::string> notes;
  std::vector<std::string> early_notes;  ///< those of `notes` that are no spoiler, for pages 1 to 3
};

/// Lines that start hidden. They count from 1, include `last`, and hold no mark or note.
struct FoldView {
  int first = 0;
  int last = 0;
  std::string label;  ///< "[folded source lines 68-72]"
};

/// One file of the source pane.
struct SourceView {
  std::string name;
  std::string caption;  ///< "re-creates AdaptiveAveragePooling.cu of PyTorch"; may be empty
  std::vector<SourceLine> lines;
  std::vector<FoldView> folds;  ///< in order, and apart
  std::string file;             ///< the snapshot's own name, as the notes would have it
  bool is_editable = false;     ///< one of a case's files that a learner may edit
};

/// A line that the evidence names.
struct Place {
  std::optional<std::size_t> source;  ///< index of its SourceView, if the pack has that line
  int line = 0;                       ///< `lines[line - 1]` of that view
  std::string file;                   ///< as shown; empty if the log does not say
  int shown_line = 0;                 ///< after the line map; 0 if the log does not say
  std::string text;                   ///< "blur.cu:31", or empty

  bool operator==(const Place&) const = default;
};

enum class MarkKind : std::uint8_t { fault, related, step, origin };

/// A highlighted line of the source pane.
struct Mark {
  Place place;
  MarkKind kind = MarkKind::fault;
  std::string label;  ///< "fault", "allocated here", or a step's number
};

}  // namespace casebook::evidence
