#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "evidence/pages/blocks.hpp"
#include "evidence/pages/conclusion.hpp"

// The one place that decides what each page holds, in which order and in which words.
namespace casebook::evidence {

struct CaseName {
  std::string name;
  std::string short_name;
};

/// What a page knows of someone who works on a case.
struct Learner {
  std::vector<std::string> task;
  std::string file;                    ///< their copy, once started
  std::vector<Card> links;             ///< to the public report and fix, once they are no spoiler
  std::optional<CaseName> first_case;  ///< where a newcomer should rather begin
  std::optional<CaseName> next_case;   ///< the unsolved one to go on with
  const Attempt* attempt = nullptr;
  std::string checking;  ///< what a running check is doing
  TrialPlan plan;
  const Trial* trial = nullptr;  ///< their own run, which then takes the Runtime Context page
  std::string running;           ///< what the next one is doing
};

/// Whom a page is composed for.
struct Reader {
  /// They see one page and nothing else. So it repeats what it needs of the cover and of other
  /// pages, does not tell the answer early, and is a gate where it would spoil.
  bool turns_pages = false;
  /// An audience is spared the details, and gets to predict each step.
  bool presenting = false;
  bool reveal_armed = false;  ///< a presenter has pressed forward once at the gate
  bool wants_raw_log = false;
  /// The error or the step; with none, the first error or the origin. Too large means the last.
  std::optional<std::size_t> item;
  std::optional<Learner> learner;
  /// They have read the conclusion, and get each piece of evidence once, beside its own lines.
  bool reads_report = false;
};

/// Whether the page would spoil an exercise.
bool is_withheld(Page page, const Walkthrough& walkthrough);

/// For Your Attempt, `walkthrough` is that of the learner's own file.
ComposedPage compose_page(const Walkthrough& walkthrough, Page page, const Reader& reader);

/// Pages behind a cover, to be read from top to bottom.
struct Booklet {
  std::string title;
  std::string byline;  ///< "Evidence from: CPU simulator"
  std::vector<std::string> warnings;
  std::span<const SourceView> sources;  ///< the walkthrough's, which must outlive this
  std::vector<ComposedPage> pages;
  std::vector<ConclusionPart> conclusion;  ///< of a report
};

/// With that page alone, or else with all that the walkthrough has something for.
Booklet compose_booklet(const Walkthrough& walkthrough, std::optional<Page> only = std::nullopt);

/// For someone who was not there: the conclusion, and then the evidence from the cause outwards.
Booklet compose_report(const Walkthrough& walkthrough);

}  // namespace casebook::evidence
