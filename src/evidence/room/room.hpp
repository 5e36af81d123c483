#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "evidence/cause_claim.hpp"
#include "evidence/verdict.hpp"
#include "evidence/walkthrough/syntax.hpp"

// A class as its trainer sees it, in the terminal and the viewer alike. All text is printable.
namespace casebook::evidence {

/// Those who need the trainer most come first.
enum class Standing : std::uint8_t {
  stuck,
  not_judged,
  not_compiling,
  not_edited,
  working,
  not_started,
  away,
  solved,
};

/// "not_edited", for JSON.
std::string_view name_of(Standing standing);
/// "not edited"
std::string_view label_of(Standing standing);

/// All but the name, the folder and `solved` is of the case in hand.
struct RoomLearner {
  std::string name;
  std::string folder;  ///< which has their files
  std::string case_name;
  std::string short_case_name;
  Standing standing = Standing::not_started;
  std::string why_stuck;  ///< "3 hints"
  int minutes = 0;
  int attempts = 0;
  int hints = 0;
  std::optional<Verdict> verdict;  ///< of the last check, like the next four
  std::string reason;
  std::string problem;  ///< the first compiler error or wrong value, or else the reason
  std::string tempting_fix;
  bool is_untouched = false;
  std::optional<CauseClaim> claim;  ///< the latest
  bool has_read_solution = false;
  std::vector<std::string> solved;
};

/// One line for the trainer, on what this learner is up against.
std::string last_reason(const RoomLearner& learner);

struct BlamedLine {
  std::string file;
  int line = 0;
  std::string code;
  std::optional<LineRole> role;  ///< a spoiler
  int learners = 0;
};

struct TriedFix {
  std::string name;  ///< of its patch
  std::string title;
  std::string reason;  ///< a spoiler
  int learners = 0;
};

struct ShippedFile {
  std::string name;
  std::vector<CodeLine> lines;
};

/// For the projector: it has counts, and no word that a learner wrote.
struct CaseTally {
  std::string name;
  std::string short_name;
  std::string title;
  int started = 0;
  int in_hand = 0;
  int solved = 0;
  std::vector<BlamedLine> blamed;  ///< the most blamed first
  std::vector<TriedFix> tried;     ///< likewise
  std::vector<ShippedFile> files;
};

/// "12 started, 5 solved"
std::string totals_of(const CaseTally& tally);

struct UnreadableEntry {
  std::string name;
  std::string reason;
};

struct Room {
  std::vector<RoomLearner> learners;  ///< by standing
  std::vector<CaseTally> cases;       ///< that anyone has begun, along the path
  std::vector<UnreadableEntry> unreadable;
  std::vector<std::string> warnings;
};

/// "25 learners: 3 stuck, 20 working, 2 solved"
std::string totals_of(const Room& room);

}  // namespace casebook::evidence
