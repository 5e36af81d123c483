#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "evidence/inspect/block_request.hpp"
#include "evidence/inspect/why.hpp"
#include "evidence/pack/notes_edit.hpp"
#include "evidence/pages/attempt.hpp"
#include "evidence/pages/trial.hpp"
#include "evidence/walkthrough/walkthrough.hpp"

// Everything that the window can show, as plain data. All text for the screen is printable.
namespace casebook::viewer {

enum class Status : std::uint8_t { untouched, started, solved };

/// A row of the case list.
struct CaseEntry {
  std::string name;
  std::string short_name;
  std::string title;
  std::string symptom;
  int difficulty = 1;
  Status status = Status::untouched;
  std::string topics;  ///< once solved
};

struct ModuleEntry {
  std::string title;
  std::string summary;
  std::vector<CaseEntry> cases;
  std::string name;
  std::optional<evidence::ModuleRecord> record;  ///< once a case is solved
};

struct LessonEntry {
  std::string name;  ///< its module's, if it has one
  std::string title;
  std::vector<markdown::Block> blocks;
};

struct TranscriptEntry {
  std::string name;
  std::string title;
};

struct Course {
  std::vector<ModuleEntry> modules;
  std::vector<std::string> problems;  ///< what could not be read
  std::vector<LessonEntry> lessons;   ///< the cheat sheet last
  std::vector<TranscriptEntry> transcripts;

  /// In the order of the path.
  std::vector<const CaseEntry*> cases() const;
  bool is_untouched() const;
  /// Null if there is none of that name.
  const LessonEntry* lesson(std::string_view name) const;
};

/// The learner's side of a case.
struct Exercise {
  CaseEntry entry;
  std::vector<std::string> task;
  std::string file;                ///< their copy, once started
  std::vector<std::string> hints;  ///< only those taken
  std::size_t hints_available = 0;
  evidence::Walkthrough unchecked;    ///< their copy alone, for the source pane before a check
  std::vector<evidence::Card> links;  ///< to the public report and fix, once they are no spoiler
  std::optional<CaseEntry> next;      ///< the unsolved case to go on with
  /// Among the document's: the shipped broken.cu, and then each editable header.
  std::vector<std::size_t> kernel_sources;
  std::vector<evidence::Setting> parameters;  ///< of its repro
  std::string module;
  bool is_lesson_due = false;  ///< its module's lesson should come first
};

/// What was opened: a case, a pack or a log.
struct Document {
  evidence::Walkthrough walkthrough;
  std::optional<Exercise> exercise;
  bool is_program = false;                         ///< a .cu file, which has only the Inspect page
  std::optional<evidence::Manuscript> manuscript;  ///< of a pack that is no case's
};

using evidence::Attempt;
using evidence::Problem;

/// Of a case; a pack or a file is just one program.
struct InspectedProgram {
  bool is_own_copy = false;
  std::string test;  ///< in place of the repro
  std::vector<std::string> arguments;

  bool operator==(const InspectedProgram&) const = default;
};

struct Recorded {
  std::shared_ptr<const evidence::inspect::Playback> playback;
  evidence::inspect::BlockRequest request;
  bool is_new_program = false;
  std::optional<evidence::inspect::Story> story;  ///< if the request has a question
};

struct Recordings {
  InspectedProgram program;
  int count = 0;              ///< goes up with each that arrives
  bool is_asked_for = false;  ///< since the program last changed
  std::optional<Recorded> last;
  std::string progress;  ///< of one that is being made
  std::string error;
  /// What could be had only by running code that the user has not yet agreed to.
  std::optional<evidence::inspect::BlockRequest> awaiting_consent;
};

struct Content {
  Course course;
  std::optional<Document> document;
  std::optional<Attempt> attempt;
  Recordings recordings;
  std::string loading;                        ///< what is being opened, if anything
  std::string load_error;                     ///< why the last load failed; an older document stays
  std::string checking;                       ///< what a running check is doing
  std::optional<evidence::CauseClaim> claim;  ///< the last one made in this window
  std::vector<std::string> troubles;  ///< of work that failed after it had begun, each told once
  std::optional<evidence::Trial> trial;
  std::string running;  ///< what the next trial is doing

  const Exercise* exercise() const;
  bool started() const;
  /// Its place among the document's sources, if it is a file that the learner edits.
  std::optional<std::size_t> kernel_source(std::string_view file) const;
  /// Within `course.cases()`.
  std::optional<std::size_t> index_of_open_case() const;
};

}  // namespace casebook::viewer
