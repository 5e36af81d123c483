#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "evidence/pages/attempt.hpp"
#include "evidence/pages/page.hpp"
#include "evidence/pages/trial.hpp"
#include "evidence/walkthrough/walkthrough.hpp"

// What a page is made of. A block has its words, and a medium gives it a look. Blocks own their
// data, and every string is as printable as the walkthrough's.
namespace casebook::evidence {

enum class Tone : std::uint8_t {
  normal,
  quiet,    ///< beside the point
  lively,   ///< under way, or inviting
  caution,  ///< unproven, or about to spoil
  good,
  bad,
};

/// Something that the reader can ask for. A medium with nothing to press leaves it out.
struct Offer {
  enum class Deed : std::uint8_t {
    show_page,
    open_case,
    edit,
    check,
    hint,
    reveal,
    copy,
    inspect_test,
    simulator_hint,
    back,
    show_run,
    pick_tool,
    toggle_debug,
    run,
    inspect_trial,
    forget_trial
  };

  std::string label;
  Deed deed = Deed::show_page;
  Page page = Page::guide;  ///< to show
  std::string case_name;    ///< to open
  bool primary = false;
  std::string test_name;  ///< to inspect
  int number = 0;         ///< of the run to show, or the Tool to pick; 1 to ask why a test fails
};

namespace block {

/// Opens the page. Only warnings come before it.
struct Title {
  std::string name;  ///< "First Error"
  Tone tone = Tone::lively;
  std::string headline;     ///< may be empty
  Place place;              ///< the line that the page is about
  std::string place_label;  ///< "line 40"; empty if there is none
  std::vector<Offer> offers;
  bool locked = false;  ///< the page is a gate, in place of one that would spoil
};

struct Warning {
  std::string text;
};

struct Heading {
  std::string text;
};

struct Paragraph {
  std::string text;
  Tone tone = Tone::normal;
};

struct Bullets {
  std::vector<std::string> items;
  Tone tone = Tone::normal;
};

/// What went wrong with a run, other than its findings.
struct Notices {
  std::vector<std::string> items;
};

struct Offers {
  std::vector<Offer> offers;
};

/// Offers that exclude each other, of which the `primary` one holds now.
struct Choices {
  std::vector<Offer> offers;
};

/// Where a learner sets up a run of their own.
struct Form {
  std::vector<Setting> settings;
  std::vector<Offer> tools;  ///< as for Choices
  Offer debug;               ///< `primary` while it is on
  std::vector<Offer> offers;
  std::string subject;  ///< what would run
  std::string status;   ///< what a run that is under way is doing
};

/// Values to work with.
struct Cards {
  std::vector<Card> cards;
};

/// Values to look up.
struct Facts {
  std::vector<Card> facts;
};

/// Lines as a program printed them.
struct Listing {
  enum class Look : std::uint8_t {
    output,
    whole_page,
    picture,  ///< no line may wrap
    session,  ///< a line that starts with "$ " is a command
  };

  std::vector<std::string> lines;
  Look look = Look::output;
};

/// A listing that is one step away, as it is long and seldom needed.
struct RawLog {
  std::string title;
  std::vector<std::string> lines;
};

/// A tool's record cut down to its few lines, and the run's summary. Either may be empty.
struct Record {
  std::vector<std::string> lines;
  std::string summary;
};

/// The page's marks in the walkthrough's sources. A page has at most one.
struct Source {
  std::vector<Mark> marks;
  std::size_t chief = 0;    ///< the mark to look at first
  bool whole = false;       ///< the main files are wanted, with or without marks
  std::string absent;       ///< stands in for a whole file that the pack lacks
  bool with_answer = true;  ///< whether the notes that give the cause away are shown
  bool with_notes = true;   ///< else none are, as they stand elsewhere
  /// Set for a few lines within the page's text: just so many on either side of a mark.
  std::optional<int> reach;

  std::vector<Mark> marks_in(std::size_t file) const {
    std::vector<Mark> own = marks;
    std::erase_if(own, [&](const Mark& mark) { return mark.place.source != file; });
    return own;
  }

  std::span<const std::string> notes_of(const SourceLine& line) const {
    if (!with_notes) return {};
    return with_answer ? line.notes : line.early_notes;
  }
};

/// Where the faulting threads lie: a map of the blocks, of one block's threads, or both.
struct CellMaps {
  std::vector<CellMap> maps;
};

/// Groups of errors, of which the page tells one.
struct ErrorList {
  struct Row {
    std::size_t item = 0;  ///< what selects it
    bool selected = false;
    std::size_t count = 0;
    std::string title;
    std::string place;
  };

  std::vector<Row> rows;
  Tone tone = Tone::bad;
};

/// A step whose text is empty is still withheld.
struct Steps {
  std::string caption;  ///< whose steps these are, or why there are none
  std::vector<StepView> steps;
  std::size_t current = 0;
  bool with_source = false;  ///< each stands beside its own few lines
};

/// Someone's own words.
struct Explanation {
  std::string title;
  std::vector<markdown::Block> prose;
  std::string claims_title;
  std::vector<ClaimView> claims;  ///< the learner's own, to hold against it
};

/// The broken code against each other version of it. There is at least one.
struct Comparison {
  struct Version {
    std::string title;        ///< empty for the first, which the page's own title names
    std::string offer;        ///< "Show yours", where one version is shown at a time
    std::vector<Diff> diffs;  ///< one for each file
  };

  std::vector<Version> versions;
};

struct TemptingFixes {
  struct Entry {
    TemptingFix fix;
    std::vector<bool> as_reference;  ///< for each line of its patch: the true fix does the same
  };

  std::string title;  ///< true of each of them
  std::vector<Entry> entries;
};

/// Why an attempt got its verdict.
struct Ruling {
  Tone tone = Tone::bad;
  std::string reason;
  std::vector<std::string> remarks;
};

struct Problems {
  std::vector<Problem> problems;
};

}  // namespace block

/// Every medium visits this with no catch-all, so one that misses a block does not compile.
using Block = std::variant<block::Title, block::Warning, block::Heading, block::Paragraph,
                           block::Bullets, block::Notices, block::Offers, block::Choices,
                           block::Form, block::Cards, block::Facts, block::Listing, block::RawLog,
                           block::Record, block::Source, Stack, AddressPicture, TimelinePicture,
                           block::CellMaps, block::ErrorList, block::Steps, block::Explanation,
                           block::Comparison, block::TemptingFixes, block::Ruling, block::Problems>;

/// Which of a page's errors or steps it tells.
struct ItemSelection {
  std::size_t index = 0;
  std::size_t count = 0;
};

struct ComposedPage {
  Page page = Page::guide;
  std::vector<Block> blocks;
  ItemSelection item;

  /// The first block of that type, or null.
  template <typename Type>
  const Type* find() const {
    for (const Block& candidate : blocks) {
      if (const Type* const found = std::get_if<Type>(&candidate)) return found;
    }
    return nullptr;
  }
};

}  // namespace casebook::evidence
