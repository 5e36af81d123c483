#include "evidence/pages/conclusion.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "evidence/pages/composer.hpp"
#include "support/text.hpp"

namespace casebook::evidence {
namespace {

void add_sentence(ConclusionPart& part, std::string text) {
  if (!text.empty()) part.prose.push_back({.text = std::move(text)});
}

ConclusionPart what_failed(const Walkthrough& walkthrough) {
  constexpr std::size_t most_printed = 4;
  const ErrorPage& found = walkthrough.first_error;
  ConclusionPart part{"What failed", found.errors.empty() ? Tone::caution : Tone::bad,
                      found.headline};
  const std::optional<CausePage>& cause = walkthrough.cause;
  if (cause && cause->error && cause->error_is_new) {
    part.tone = Tone::bad;
    add_sentence(part, "Only the simulator sees it: " + cause->error->headline + ".");
  } else if (!found.errors.empty()) {
    const ErrorView& error = found.errors.front();
    // The author's headline need not say what the tool reported.
    const bool is_told = contains(found.headline, error.title);
    const std::string place = error.place.text.empty() ? "" : " at " + error.place.text;
    add_sentence(part, (is_told ? "" : error.title + place + ". ") + found.summary + ".");
  }
  if (!found.errors.empty() && found.errors.front().kind != Kind::leak) return part;

  // With no error to explain a failure, the program's last words are the evidence.
  markdown::Block printed{markdown::Block::Kind::code};
  const std::span<const std::string> lines = found.program_output;
  for (const std::string& line : lines.last(std::min(lines.size(), most_printed))) {
    printed.text += ellipsize(line, 200) + '\n';
  }
  if (!lines.empty()) part.prose.push_back(std::move(printed));
  return part;
}

ConclusionPart the_cause(const CausePage& cause) {
  ConclusionPart part{"Cause", Tone::caution};
  const auto origin = std::ranges::find_if(
      cause.steps, [](const StepView& step) { return step.mark.kind == MarkKind::origin; });
  const bool has_origin = origin != cause.steps.end();
  if (has_origin) part.statement = cause.headline;
  if (concludes_with_explanation(cause)) {
    part.prose = cause.explanation;
  } else if (has_origin) {
    part.prose = markdown::read_notes(origin->text, markdown::LineBreaks::kept);
  } else if (!cause.explanation.empty()) {
    part.prose = {cause.explanation.front()};
  } else if (!cause.steps.empty()) {
    const StepView& last = cause.steps.back();
    part.statement = "No line is marked as the origin";
    add_sentence(
        part, fmt::format("The steps end at {}: {}",
                          last.mark.place.text.empty() ? "this" : last.mark.place.text, last.text));
  } else {
    part.tone = Tone::quiet;
    part.statement = "Not established";
    if (cause.error && !cause.error->suggestions.empty()) {
      add_sentence(part, "What the numbers suggest: " + cause.error->suggestions.front());
    }
  }
  return part;
}

ConclusionPart the_change(std::span<const Diff> changes) {
  constexpr std::size_t most_lines = 6;
  ConclusionPart part{"Fix", Tone::lively};
  std::size_t removed = 0;
  std::size_t added = 0;
  for (const Diff& diff : changes) {
    for (DiffLine& line : unified(diff)) {
      removed += line.change == Change::removed ? 1 : 0;
      added += line.change == Change::added ? 1 : 0;
      if (line.change == Change::removed || line.change == Change::added) {
        part.change.push_back(std::move(line));
      }
    }
  }
  if (part.change.size() > most_lines || changes.size() > 1) part.change.clear();
  part.statement = fmt::format(
      "{} added and {} removed, in {}", counted(added, "line"), removed,
      changes.size() == 1 ? changes.front().left_title : counted(changes.size(), "file"));
  return part;
}

ConclusionPart the_fix(const Walkthrough& walkthrough) {
  if (const auto& proof = walkthrough.proof) {
    ConclusionPart part{"Fix", Tone::quiet, "No source in this evidence has changed"};
    if (!proof->changes.empty()) part = the_change(proof->changes);
    add_sentence(part, proof->build_change);
    return part;
  }
  if (const auto& fix = walkthrough.fix) return the_change(fix->fixed);
  return {"Fix", Tone::quiet, "None comes with this evidence"};
}

ConclusionPart the_confirmation(const std::optional<ProofPage>& proof) {
  if (!proof) {
    return {"Confirmed", Tone::quiet, "Not by this evidence: it holds no run of the fixed code"};
  }
  const Tone tone = tone_of(proof->verdict);
  ConclusionPart part{"Confirmed", tone,
                      tone == Tone::good  ? "Yes"
                      : tone == Tone::bad ? "No"
                                          : "Not yet"};
  std::string text = proof->reason;
  for (const std::string& remark : proof->remarks) text += " " + remark;
  add_sentence(part, std::move(text));
  return part;
}

}  // namespace

bool concludes_with_explanation(const CausePage& cause) {
  constexpr std::size_t longest = 480;
  constexpr std::size_t most_blocks = 5;
  std::size_t length = 0;
  for (const markdown::Block& part : cause.explanation) length += part.text.size();
  return length > 0 && length <= longest && cause.explanation.size() <= most_blocks;
}

std::vector<ConclusionPart> compose_conclusion(const Walkthrough& walkthrough) {
  if (!walkthrough.cause) return {what_failed(walkthrough)};
  return {what_failed(walkthrough), the_cause(*walkthrough.cause), the_fix(walkthrough),
          the_confirmation(walkthrough.proof)};
}

}  // namespace casebook::evidence
