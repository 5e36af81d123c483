#pragma once

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "evidence/inspect/source_loops.hpp"
#include "evidence/inspect/threads.hpp"

namespace casebook::evidence::inspect {

/// A place in a thread's course that other threads can be at too, also in another recording: this
/// line, in this round of each loop, in this chain of calls.
using Landmark = std::uint64_t;

/// A call or a round of a loop, within the one around it.
struct Nesting {
  Id outer = none;
  Id call = none;
  Landmark key = 0;
  Id called_in = none;  ///< the caller's last visit before this call

  // For a round:
  std::uint32_t round = 0;  ///< from 1; 0 for a call
  Landmark loop_key = 0;    ///< the same for all its rounds
  Id file = none;
  SourceLoop loop;
  /// The lines on which its rounds begin: the heading, unless that has no code, as `do` has none.
  SourceLoop head;
};

/// Tells of each visit where in the program's course it is.
class Landmarks {
 public:
  /// `loops` has those of each file of the recording.
  Landmarks(const Recording& recording, std::span<const std::vector<SourceLoop>> loops);

  Landmark of(Id visit) const { return marks_[visit].landmark; }
  /// The innermost.
  Id nesting_of(Id visit) const { return marks_[visit].nesting; }
  const Nesting& nesting(Id id) const { return nestings_[id]; }
  /// Whether the visit goes on with a line that a call had interrupted.
  bool resumes(Id visit) const { return marks_[visit].resumes; }
  /// The visits in which some lanes begin a step there, each as the pair's second.
  std::span<const std::pair<Landmark, Id>> visits_at(Landmark landmark) const;

 private:
  class Surveyor;
  struct Marks {
    Landmark landmark = 0;
    Id nesting = none;
    bool resumes = false;
  };

  std::vector<Marks> marks_;
  std::vector<Nesting> nestings_;
  std::vector<std::pair<Landmark, Id>> arrivals_;  ///< sorted
};

/// Whether `call` is `outer`, or was made within it.
bool is_within(const Recording& recording, Id call, Id outer);

}  // namespace casebook::evidence::inspect
