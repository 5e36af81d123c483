#include "evidence/pages/composer.hpp"

namespace casebook::evidence {
namespace {

std::vector<Offer> ways_on(const Reader& reader) {
  std::vector<Offer> offers{
      {.label = "See the evidence", .page = Page::first_error, .primary = true}};
  if (reader.learner && reader.learner->first_case) {
    const CaseName& first = *reader.learner->first_case;
    offers.push_back({.label = "New here? Begin with " + first.short_name,
                      .deed = Offer::Deed::open_case,
                      .case_name = first.name});
  }
  return offers;
}

/// A report's other pages have the lines that matter. A small file is worth having whole where
/// they have none, or where it is a case's.
bool report_wants_source(const Walkthrough& walkthrough) {
  constexpr std::size_t longest = 400;
  if (walkthrough.sources.empty()) return true;
  const std::vector<ErrorView>& errors = walkthrough.first_error.errors;
  const bool has_excerpts = (!errors.empty() && !errors.front().marks.empty()) ||
                            (walkthrough.cause && !walkthrough.cause->steps.empty());
  return walkthrough.sources.front().lines.size() <= longest &&
         (!has_excerpts || !walkthrough.guide.brief.empty());
}

}  // namespace

void add_task(Composer& out) {
  const auto& learner = out.reader.learner;
  if (!learner || learner->task.empty()) return;
  out.add(block::Heading{"Your task"});
  for (const std::string& text : learner->task) out.add(block::Paragraph{text});
}

void compose_guide(Composer& out) {
  const Walkthrough& walkthrough = out.walkthrough;
  const GuidePage& guide = walkthrough.guide;
  out.title(Tone::lively, out.reader.turns_pages ? walkthrough.title : "");
  if (!guide.symptom.empty()) {
    out.add(block::Paragraph{guide.symptom, guide.brief.empty() ? Tone::normal : Tone::quiet});
  }
  add_brief(out, guide.brief);
  if (!out.reader.presenting) out.add(block::Offers{ways_on(out.reader)});
  if (!guide.brief.empty()) out.add(block::Heading{"The evidence"});
  out.add(block::Facts{guide.facts});
  if (!out.reader.reads_report || report_wants_source(walkthrough)) {
    out.source({.whole = true, .absent = walkthrough.no_source});
  }
  std::vector<Card> runs = guide.runs;
  for (Card& run : runs) {
    if (out.reader.reads_report && !run.detail.empty()) run.detail = "shown under First Error";
  }
  out.section<block::Facts>("Runs", std::move(runs));
  if (out.reader.reads_report) return;
  out.section<block::Bullets>("How to read it", guide.reading, Tone::lively);
}

}  // namespace casebook::evidence
