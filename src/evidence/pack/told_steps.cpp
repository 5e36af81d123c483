#include "evidence/pack/told_steps.hpp"

#include <algorithm>
#include <map>

#include "evidence/file_name.hpp"
#include "evidence/names.hpp"
#include "evidence/pack/sources.hpp"
#include "support/text.hpp"

namespace casebook::evidence {
namespace {

/// By its line and not its number, so that notes outlast a capture that tells a step more or less.
bool names_traced_step(const Notes::Step& noted, const Notes::Step& traced) {
  return noted.traced == traced.traced && noted.line == traced.line &&
         base_name(noted.file) == base_name(traced.file);
}

}  // namespace

std::vector<Notes::Step> Manuscript::unlisted() const {
  std::vector<Notes::Step> steps = traced;
  std::erase_if(steps, [&](const Notes::Step& step) {
    return std::ranges::any_of(
        notes.steps, [&](const Notes::Step& noted) { return names_traced_step(noted, step); });
  });
  return steps;
}

std::vector<Notes::Step> Manuscript::listed() const {
  std::vector<Notes::Step> steps = notes.steps;
  if (!std::ranges::all_of(steps, &Notes::Step::is_hidden)) return steps;
  const std::vector<Notes::Step> others = unlisted();
  steps.insert(steps.end(), others.begin(), others.end());
  return steps;
}

std::size_t Manuscript::left_out() const {
  const std::vector<Notes::Step> steps = listed();
  return notes.steps.size() + unlisted().size() -
         std::ranges::count(steps, false, &Notes::Step::is_hidden);
}

Manuscript manuscript_of(const Pack& pack) {
  Manuscript manuscript{pack.notes};
  const Finding* const finding = traced_finding(pack);
  if (finding == nullptr) return manuscript;
  std::map<std::pair<std::string, int>, int> on_line;
  for (const TraceStep& step : finding->site->trace) {
    Notes::Step& named = manuscript.traced.emplace_back();
    if (!step.where.file.empty() && step.where.line > 0) {
      const SourceFile* const source = find_source(pack, step.where.file);
      named.file = source != nullptr ? source->name : step.where.file;
      named.line = step.where.line;
    }
    named.traced = ++on_line[{std::string(base_name(named.file)), named.line}];
  }
  return manuscript;
}

std::string_view ToldStep::text() const {
  if (!trim(noted.text).empty()) return noted.text;
  if (traced == nullptr) return "The trace has no such step on this line.";
  return traced->text;
}

Frame ToldStep::where() const {
  return traced != nullptr ? traced->where : Frame{.file = noted.file, .line = noted.line};
}

std::string_view ToldStep::mark() const {
  if (noted.is_origin) return "noted";
  return traced != nullptr && traced->mark ? name_of(*traced->mark) : "";
}

std::vector<ToldStep> told_steps(const Pack& pack) {
  const Manuscript manuscript = manuscript_of(pack);
  const Finding* const finding = traced_finding(pack);
  std::vector<ToldStep> steps;
  for (const Notes::Step& noted : manuscript.listed()) {
    if (noted.is_hidden) continue;
    ToldStep& told = steps.emplace_back(ToldStep{.noted = noted, .is_origin = noted.is_origin});
    for (std::size_t index = 0; index < manuscript.traced.size(); ++index) {
      if (names_traced_step(noted, manuscript.traced[index])) {
        told.traced = &finding->site->trace[index];
      }
    }
  }
  const TraceStep* const origin = origin_step(pack);
  const auto traced_origin = std::ranges::find(steps, origin, &ToldStep::traced);
  if (origin != nullptr && traced_origin != steps.end() &&
      std::ranges::none_of(steps, &ToldStep::is_origin)) {
    traced_origin->is_origin = true;
  }
  return steps;
}

}  // namespace casebook::evidence
