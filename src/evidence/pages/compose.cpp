#include "evidence/pages/compose.hpp"

#include <algorithm>

#include "evidence/pages/composer.hpp"

namespace casebook::evidence {
namespace {

void compose_gate(Composer& out) {
  const Reader& reader = out.reader;
  if (out.walkthrough.is_exam) {
    out.title(Tone::caution, "Not in an Exam");
    out.add(block::Paragraph{"This case is set as an exam, so its answer is with your trainer.",
                             Tone::quiet});
    return;
  }
  if (!reader.turns_pages) {
    out.title(Tone::caution, "");
    out.add(block::Paragraph{
        "This page gives the answer away. It opens once the case is solved, or with --review.",
        Tone::quiet});
    return;
  }
  out.add(block::Title{
      .name = std::string(title_of(out.page.page)),
      .tone = Tone::caution,
      .headline = reader.presenting ? "Where Does It Go Wrong?" : "This Page Gives the Answer Away",
      .locked = true});
  std::vector<Offer> offers;
  if (!reader.presenting) {
    out.add(block::Paragraph{
        "It opens once your fix passes the check. If you are stuck, a hint gives away less. "
        "Revealing opens both Root Cause and Fix, for good.",
        Tone::quiet});
    offers.push_back({.label = "Take a hint", .deed = Offer::Deed::hint, .primary = true});
  } else if (reader.reveal_armed) {
    out.add(block::Paragraph{"Press forward once more to show the answer.", Tone::caution});
  } else {
    out.add(block::Paragraph{"Press forward twice to show the answer.", Tone::quiet});
  }
  offers.push_back({"Reveal the answer", Offer::Deed::reveal});
  out.add(block::Offers{std::move(offers)});
}

/// The log takes the place of the page, whose marks stay in the source beside it.
void turn_into_raw_log(Composer& out) {
  std::erase_if(out.page.blocks,
                [](const Block& part) { return !std::holds_alternative<block::Source>(part); });
  out.page.blocks.insert(
      out.page.blocks.begin(),
      block::Title{.name = "Raw Log",
                   .offers = {{"Copy", Offer::Deed::copy}, {"Back", Offer::Deed::back}}});
  out.add(block::Listing{out.walkthrough.first_error.raw_log, block::Listing::Look::whole_page});
}

void compose_contents(Composer& out) {
  if (out.walkthrough.guide.stands_alone) return compose_guide(out);
  if (is_withheld(out.page.page, out.walkthrough)) return compose_gate(out);
  switch (out.page.page) {
    case Page::guide:
      return compose_guide(out);
    case Page::first_error:
      return compose_first_error(out);
    case Page::context:
      return compose_context(out);
    case Page::root_cause:
      if (const auto& cause = out.walkthrough.cause) compose_root_cause(out, *cause);
      return;
    case Page::fix:
      return compose_fix(out);
    case Page::attempt:
      if (const auto& learner = out.reader.learner) compose_attempt(out, *learner);
      return;
    case Page::inspect:
      return;
  }
}

Booklet empty_booklet(const Walkthrough& walkthrough) {
  Booklet booklet{walkthrough.title, "Evidence from: " + walkthrough.produced_by,
                  walkthrough.caveats, walkthrough.sources};
  booklet.warnings.insert(booklet.warnings.end(), walkthrough.warnings.begin(),
                          walkthrough.warnings.end());
  return booklet;
}

}  // namespace

void Composer::title(Tone tone, std::string headline, const Place& place, std::string_view name) {
  // On paper, no step of the cause is the selected one.
  const bool has_line =
      place.shown_line > 0 && (reader.turns_pages || page.page != Page::root_cause);
  add(block::Title{std::string(name.empty() ? title_of(page.page) : name), tone,
                   std::move(headline), place,
                   has_line ? "line " + std::to_string(place.shown_line) : ""});
}

std::size_t Composer::select(std::size_t count, std::size_t at_first) {
  page.item = {count > 0 ? std::min(reader.item.value_or(at_first), count - 1) : 0, count};
  return page.item.index;
}

void Composer::source(block::Source marked) {
  marked.with_answer &= !reader.turns_pages || page.page == Page::root_cause;
  // A report has the notes once, with the cause.
  marked.with_notes = !reader.reads_report || !walkthrough.cause;
  add(std::move(marked));
}

bool is_withheld(Page page, const Walkthrough& walkthrough) {
  return (page == Page::root_cause || page == Page::fix) && !walkthrough.cause;
}

ComposedPage compose_page(const Walkthrough& walkthrough, Page page, const Reader& reader) {
  Composer out{walkthrough, reader, {page}};
  // A reader begins on one of these two.
  if (reader.turns_pages && page <= Page::first_error) {
    for (const std::string& warning : walkthrough.warnings) out.add(block::Warning{warning});
  }
  compose_contents(out);
  if (reader.wants_raw_log) turn_into_raw_log(out);
  // A booklet has these once, above its pages.
  if (reader.turns_pages) {
    auto place = out.page.blocks.begin();
    for (const std::string& caveat : walkthrough.caveats) {
      place = out.page.blocks.insert(place, block::Warning{caveat}) + 1;
    }
  }
  return std::move(out.page);
}

Booklet compose_booklet(const Walkthrough& walkthrough, std::optional<Page> only) {
  Booklet booklet = empty_booklet(walkthrough);
  if (walkthrough.guide.stands_alone) only = Page::guide;
  const Page last = only.value_or(walkthrough.fix || walkthrough.proof ? Page::fix
                                  : walkthrough.cause                  ? Page::root_cause
                                                                       : Page::context);
  for (int page = static_cast<int>(only.value_or(Page::guide)); Page(page) <= last; ++page) {
    booklet.pages.push_back(compose_page(walkthrough, Page(page), {}));
  }
  return booklet;
}

Booklet compose_report(const Walkthrough& walkthrough) {
  if (walkthrough.guide.stands_alone) return compose_booklet(walkthrough);
  Booklet report = empty_booklet(walkthrough);
  report.conclusion = compose_conclusion(walkthrough);
  const auto add = [&](Page page) {
    report.pages.push_back(compose_page(walkthrough, page, {.reads_report = true}));
  };
  // Without its answer, a case is an exercise, and that begins with its brief.
  const bool is_exercise = !walkthrough.cause && !walkthrough.guide.brief.empty();
  const bool guide_leads = is_exercise || !walkthrough.guide.session.empty();
  if (guide_leads) add(Page::guide);
  if (walkthrough.cause) add(Page::root_cause);
  if (walkthrough.fix || walkthrough.proof) add(Page::fix);
  add(Page::first_error);
  add(Page::context);
  if (!guide_leads) add(Page::guide);
  return report;
}

}  // namespace casebook::evidence
