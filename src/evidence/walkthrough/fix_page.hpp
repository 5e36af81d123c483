#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "evidence/walkthrough/subject.hpp"
#include "evidence/walkthrough/syntax.hpp"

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

/// Two whole files side by side.
struct Diff {
  std::string left_title;
  std::string right_title;
  std::vector<DiffRow> rows;
};

struct TemptingFix {
  std::string title;
  std::string reason;
  std::vector<DiffLine> patch;  ///< unified; an `absent` line parts its hunks
};

struct FixPage {
  Diff fixed;                   ///< broken beside fixed
  std::optional<Diff> learner;  ///< broken beside the learner's version, if that differs
  std::vector<TemptingFix> tempting;
};

FixPage make_fix_page(const FixMaterial& material);

}  // namespace casebook::evidence
