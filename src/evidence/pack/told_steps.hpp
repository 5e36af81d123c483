#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "evidence/pack/pack.hpp"

// The steps that a pack tells: the simulator's, as its notes choose, order and add to them.
namespace casebook::evidence {

/// What there is to edit.
struct Manuscript {
  Notes notes;
  std::vector<Notes::Step> traced;  ///< the simulator's steps, each as the notes would name it

  /// The simulator's steps that the notes do not name.
  std::vector<Notes::Step> unlisted() const;
  /// The notes' steps. If they show none, the simulator's other steps follow.
  std::vector<Notes::Step> listed() const;
  /// How many are hidden, or traced and not listed.
  std::size_t left_out() const;
};

Manuscript manuscript_of(const Pack& pack);

/// It points into the pack.
struct ToldStep {
  Notes::Step noted;
  const TraceStep* traced = nullptr;  ///< null for the author's own, and if the trace lacks it
  bool is_origin = false;

  /// The author's, else the simulator's.
  std::string_view text() const;
  Frame where() const;
  /// "noted" for the author's origin; else what the simulator saw go wrong there, or nothing.
  std::string_view mark() const;
};

std::vector<ToldStep> told_steps(const Pack& pack);

}  // namespace casebook::evidence
