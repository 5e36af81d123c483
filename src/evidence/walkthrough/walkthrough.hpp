#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "evidence/timeline/picture.hpp"
#include "evidence/walkthrough/fix_page.hpp"
#include "evidence/walkthrough/pictures.hpp"
#include "evidence/walkthrough/proof_page.hpp"
#include "evidence/walkthrough/source_view.hpp"
#include "evidence/walkthrough/subject.hpp"

// The evidence in words, from which the pages are composed. It owns its data, and its size does not
// grow with the log's. Every string is valid UTF-8 with no control character but the newline; each
// medium still escapes its own syntax (%s, ##, <, `).
namespace casebook::evidence {

struct Card {
  std::string label;
  std::string value;
  std::string detail;  ///< small print, such as "7.2 GiB"; may be empty
};

struct FrameView {
  std::string function;       ///< shortened
  std::string full_function;  ///< as the log has it
  std::string module;
  Place place;
  bool library = false;  ///< the toolkit's, say: draw it dimmed
  bool is_user_frame = false;
};

struct Stack {
  std::string title;  ///< "Device frames", "Host frames", "Allocated at"
  std::vector<FrameView> frames;
};

/// Findings of one kind on one line, told through the first of them.
struct ErrorView {
  Kind kind = Kind::other;
  std::string title;  ///< for its row in a list, beside `place.text` and `count`
  std::size_t count = 0;
  bool follow_on = false;
  Place place;  ///< the user's frame, else where the tool says
  std::string headline;
  std::vector<std::string> lines;  ///< the record cut down
  std::vector<Card> cards;
  std::vector<Mark> marks;
  std::vector<Stack> stacks;
  std::vector<std::string> suggestions;
  std::optional<AddressPicture> address_picture;
  std::optional<GridPicture> grid_picture;
};

struct GuidePage {
  std::string symptom;               ///< may be empty
  std::vector<Card> facts;           ///< case, tool, where and when it was captured
  std::vector<Card> runs;            ///< each run and its outcome, if there are several
  std::vector<std::string> reading;  ///< how to read the two panes
  std::vector<markdown::Block> brief;
  std::vector<std::string> session;  ///< commands after "$ ", and what they printed; may be empty
  /// The session is all that the evidence holds, so no other page has anything to add.
  bool stands_alone = false;
};

/// The runs that the reader can open.
struct RunChoices {
  struct Choice {
    std::size_t index = 0;  ///< in the pack
    std::string label;
    bool is_shown = false;
  };

  std::vector<Choice> runs;      ///< none, if there is just one
  bool asks_for_a_tool = false;  ///< the plain run is shown, and the learner is to pick
  std::string silence;           ///< what it means that the tool that they picked found nothing
};

struct ErrorPage {
  /// The first is the First Error; follow-on errors come last. Empty for a run with no finding.
  std::vector<ErrorView> errors;
  std::string headline;  ///< of the first error, or of a run that has none
  std::string summary;   ///< "ERROR SUMMARY: 225 errors", or that the log is cut off
  bool clean = false;
  std::vector<std::string> notices;
  /// Beside a clean log this is the evidence, so show it in full there.
  std::vector<std::string> program_output;
  std::vector<std::string> raw_log;  ///< the start and end of a long one
};

struct ContextPage {
  std::vector<Card> parameters;
  std::vector<Card> launch;
  std::optional<FrameView> host_frame;  ///< the user's line that made the launch or the call
  std::vector<Mark> marks;
  std::vector<std::string> absent;  ///< a sentence for each part that the evidence lacks
  std::vector<std::string> picture;
};

inline constexpr std::string_view true_value_label = "true value";

struct ValueView {
  std::string name;
  std::string text;
  std::optional<std::string> true_value;  ///< what it should have been
  std::vector<Card> forms;                ///< hex, signed, unsigned: for a tooltip
};

struct StepView {
  Mark mark;  ///< its label is the step's number
  std::string text;
  std::vector<ValueView> values;
  std::string badge;  ///< "origin: wrap" where `mark.kind` is `origin`; "wrap" later; or empty
  std::string aside;  ///< whose words or values these are, unless they are the simulator's
};

/// A line that the learner named as the cause.
struct ClaimView {
  std::string answer;  ///< "Line 24 is the cause."
  bool is_right = false;
  std::string because;  ///< their own words, which are never markup; may be empty
};

struct CausePage {
  std::string headline;
  std::string provenance;  ///< whose steps these are, or why there are none
  std::vector<StepView> steps;
  /// Where the steps end. They may follow another run and another thread than `error`.
  std::optional<AddressPicture> traced_address;
  std::optional<TimelinePicture>
      timeline;                  ///< of the warps or the streams, if one bears on the error
  std::string timeline_problem;  ///< its recording is damaged
  /// The first error, or the simulator's where the GPU's log is clean.
  std::optional<ErrorView> error;
  bool error_is_new = false;                 ///< page 2 does not have it
  std::vector<markdown::Block> explanation;  ///< the author's
  std::vector<ClaimView> claims;             ///< the newest first
};

struct Walkthrough {
  std::string title;
  Backend backend = Backend::gpu;
  std::string produced_by;  ///< "GPU: NVIDIA H100, memcheck" or "CPU simulator": always show it
  std::vector<std::string> caveats;   ///< for every page: the run is partial, or not judged
  std::vector<std::string> warnings;  ///< a changed source, no line information
  std::vector<SourceView> sources;    ///< the main file first
  std::string no_source;              ///< what to say in the pane where there is none

  GuidePage guide;
  ErrorPage first_error;
  ContextPage context;
  std::optional<CausePage> cause;  ///< none without spoilers
  std::optional<FixPage> fix;      ///< none without spoilers, or if the subject is no case
  std::optional<ProofPage> proof;  ///< none without spoilers, or if the pack has no fix of its own
  RunChoices choices;
  bool is_exam = false;  ///< the withheld pages never open
};

Walkthrough make_walkthrough(const Subject& subject);

/// Whether the shown run's own log holds a trace that the subject must not show yet.
bool log_spoils(const Subject& subject);

/// One sentence on where the pack's trace puts the origin, for an exercise's last hint.
std::optional<std::string> origin_hint(const Pack& pack);

}  // namespace casebook::evidence
