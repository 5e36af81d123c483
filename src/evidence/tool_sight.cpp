#include "evidence/tool_sight.hpp"

#include <string_view>

#include "support/text.hpp"

// A log without facts tells some kinds of event apart only by their titles, which evidence/story
// words.
namespace casebook::evidence {
namespace {

/// As opposed to a use that only races with a free, and to the host's own accesses.
bool is_invalid_access(const Finding& finding) {
  return finding.thread && finding.site->title.starts_with("Invalid");
}

bool breaks_stream_order(const Finding& finding) {
  const std::string& title = finding.site->title;
  return title.starts_with("Use after free") || contains(title, "before its allocation");
}

/// The hardware itself refuses these.
bool is_illegal_instruction(const Finding& finding) {
  const std::string& title = finding.site->title;
  return contains(title, "mask leaves out") || contains(title, "invalid arguments");
}

bool memcheck_sees(const Finding& finding, MemcheckOptions options) {
  switch (finding.kind) {
    case Kind::out_of_bounds:
    case Kind::misaligned:
    case Kind::use_after_free:
    case Kind::race:
      return is_invalid_access(finding) || (options.stream_order && breaks_stream_order(finding));
    case Kind::leak:
      return options.leaks;
    case Kind::api_error:
    case Kind::assertion:
    case Kind::trap:
    case Kind::other:
      return true;
    case Kind::barrier:
      return is_illegal_instruction(finding);
    case Kind::uninitialized:
    case Kind::dead_frame:
    case Kind::deadlock:
    case Kind::not_finite:
      break;
  }
  return false;
}

/// Empty for what synccheck passes: threads that exit, uneven rounds, and a shuffle's source lane.
std::string_view synccheck_title(const Finding& finding) {
  const std::string& title = finding.site->title;
  if (finding.kind != Kind::barrier) return {};
  if (contains(title, "at different barriers")) {
    return "Barrier error detected. Divergent thread(s) in block.";
  }
  const std::vector<std::string>& details = finding.site->details;
  if (contains(title, "mbarrier") && !details.empty() && details[0].starts_with("Nothing has init"))
    return "Barrier error detected. Missing init.";
  return is_illegal_instruction(finding) ? "Barrier error detected. Invalid arguments." : "";
}

bool tool_sees(Tool tool, const Finding& finding, MemcheckOptions options) {
  switch (tool) {
    case Tool::memcheck:
      return memcheck_sees(finding, options);
    case Tool::racecheck:
      return finding.kind == Kind::race && finding.space == Space::shared;
    case Tool::initcheck:
      return finding.kind == Kind::uninitialized && finding.space == Space::global;
    case Tool::synccheck:
      return !synccheck_title(finding).empty();
    case Tool::simulator:
    case Tool::unknown:
    case Tool::none:
      break;
  }
  return false;
}

}  // namespace

std::optional<Finding> as_seen_by(Tool tool, const Finding& simulated, MemcheckOptions options) {
  if (simulated.kind == Kind::leak && !options.leaks) return std::nullopt;
  if (tool == Tool::simulator) return simulated;
  if (!tool_sees(tool, simulated, options)) return std::nullopt;
  Finding seen = simulated;
  Site site = *simulated.site;
  site.trace.clear();
  site.facts.reset();
  if (seen.kind != Kind::assertion) site.details.clear();
  if (tool == Tool::synccheck) site.title = synccheck_title(simulated);
  if (tool != Tool::racecheck && !breaks_stream_order(simulated)) site.related.clear();
  if (tool != Tool::memcheck || seen.space != Space::global) seen.nearest.reset();
  if (tool == Tool::memcheck && seen.kind == Kind::barrier) {
    seen.kind = Kind::other;
    site.title = "Illegal instruction";
  }
  // Memcheck forgets an allocation once it is freed.
  if (seen.kind == Kind::use_after_free && is_invalid_access(simulated)) {
    seen.kind = Kind::out_of_bounds;
    seen.nearest.reset();
  }
  seen.site = std::make_shared<const Site>(std::move(site));
  return seen;
}

void note_failed_program(Run& run) {
  if (run.exit_status.value_or(0) != 0 && is_clean(run)) {
    run.notices.emplace_back("The program returned an error.");
  }
}

}  // namespace casebook::evidence
