#include <algorithm>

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

/// A listing for each command, with what it printed.
void add_session(Composer& out, const std::vector<std::string>& lines) {
  if (lines.empty()) return;
  out.add(block::Heading{"The session"});
  const auto is_command = [](const std::string& line) { return line.starts_with("$ "); };
  for (auto first = lines.begin(); first != lines.end();) {
    const auto end = std::find_if(first + 1, lines.end(), is_command);
    out.add(block::Listing{{first, end}, block::Listing::Look::session});
    first = end;
  }
}

void compose_lone_session(Composer& out) {
  const Walkthrough& walkthrough = out.walkthrough;
  out.title(Tone::lively, out.reader.turns_pages ? walkthrough.title : "");
  add_session(out, walkthrough.guide.session);
  if (const auto& cause = walkthrough.cause; cause && !cause->explanation.empty()) {
    out.add(block::Explanation{"What it shows", cause->explanation});
  }
  out.section<block::Facts>("Where it ran", walkthrough.guide.facts);
  if (!walkthrough.sources.empty()) out.source({.whole = true});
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
  if (guide.stands_alone) return compose_lone_session(out);
  out.title(Tone::lively, out.reader.turns_pages ? walkthrough.title : "");
  if (!guide.symptom.empty()) {
    out.add(block::Paragraph{guide.symptom, guide.brief.empty() ? Tone::normal : Tone::quiet});
  }
  add_brief(out, guide.brief);
  add_session(out, guide.session);
  if (!out.reader.presenting) out.add(block::Offers{ways_on(out.reader)});
  if (!guide.brief.empty() || !guide.session.empty()) out.add(block::Heading{"The evidence"});
  out.add(block::Facts{guide.facts});
  if (!out.reader.reads_report || report_wants_source(walkthrough)) {
    out.source({.whole = true, .absent = walkthrough.no_source});
  }
  std::vector<Card> runs = guide.runs;
  for (Card& run : runs) {
    if (out.reader.reads_report && !run.detail.empty()) run.detail = "shown under First Error";
  }
  // They would tell an audience which tool finds it.
  if (!out.reader.presenting) out.section<block::Facts>("Runs", std::move(runs));
  if (out.reader.reads_report) return;
  out.section<block::Bullets>("How to read it", guide.reading, Tone::lively);
}

}  // namespace casebook::evidence
