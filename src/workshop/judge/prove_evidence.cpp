#include "workshop/judge/prove_evidence.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "evidence/names.hpp"
#include "evidence/pack/sources.hpp"
#include "evidence/recording/recording.hpp"
#include "support/error.hpp"
#include "workshop/course/causes.hpp"
#include "workshop/judge/capture.hpp"
#include "workshop/system/folders.hpp"

namespace casebook::workshop {
namespace {

std::optional<evidence::OriginKind> origin_kind(const evidence::Pack& pack) {
  const evidence::TraceStep* const step = evidence::origin_step(pack);
  return step != nullptr ? step->mark : std::nullopt;
}

void require_origin(const Case& exercise, const evidence::Pack& pack, std::string_view whose) {
  const std::optional<evidence::OriginKind> expected = exercise.on_cpu.origin;
  const std::optional<evidence::OriginKind> found = origin_kind(pack);
  if (!expected || found == expected) return;
  throw InputError(fmt::format("{} origin is {}, not {}", whose, found ? name_of(*found) : "none",
                               name_of(*expected)));
}

/// An author's own case may be from a release whose stories were shorter.
void require_cause(const Bench& bench, const Case& exercise, const evidence::Pack& pack,
                   std::string_view whose) {
  const evidence::Finding* const traced = evidence::traced_finding(pack);
  if (exercise.causes.empty() || exercise.folder.parent_path() != bench.installation.shipped_cases)
    return;
  const auto is_cause = [&](const evidence::TraceStep& step) {
    return std::ranges::count(exercise.own_files(), step.where.file) != 0 &&
           judge_claim(exercise, step.where.line, "", step.where.file).role ==
               evidence::LineRole::cause;
  };
  if (traced != nullptr && std::ranges::any_of(traced->site->trace, is_cause)) return;
  throw InputError(fmt::format(
      "{} story passes through none of the lines that [cause] in case.toml names", whose));
}

/// The steps between may differ, as another nvcc arranges the arithmetic differently.
void require_same_ends(const evidence::Pack& stored, const evidence::Pack& fresh) {
  const evidence::Finding* const was = evidence::traced_finding(stored);
  const evidence::Finding* const is = evidence::traced_finding(fresh);
  if (is == nullptr) throw InputError("the pack has a trace, but a fresh run has none");
  for (const evidence::TraceStep* end : {evidence::origin_step(stored), &was->site->trace.back()}) {
    if (end == nullptr) continue;
    const auto is_there = [&](const evidence::TraceStep& step) {
      return evidence::is_same_line(step.where, end->where);
    };
    if (std::none_of(is->site->trace.begin(), is->site->trace.end(), is_there)) {
      throw InputError(fmt::format("a fresh run's trace lacks the pack's step at {}:{}",
                                   end->where.file, end->where.line));
    }
  }
}

void prove_trace(const Bench& bench, const Case& exercise, const evidence::Pack& stored) {
  Capture fresh;
  try {
    fresh = capture_case(bench, exercise, {.records = false});
  } catch (const CompileError& error) {
    throw InputError(fmt::format("the repro does not compile: {}", error.what()));
  }
  if (!fresh.obstacle.empty()) throw EnvironmentError(fresh.obstacle);
  require_origin(exercise, fresh.pack, "a fresh run's");
  require_cause(bench, exercise, fresh.pack, "a fresh run's");
  require_same_ends(stored, fresh.pack);
}

/// The run's hashes show that it is of the present sources. Reading it shows that it is whole.
bool has_recording(const evidence::Pack& pack) {
  return std::ranges::any_of(
      pack.runs, [](const evidence::Run& run) { return run.recording.share() != nullptr; });
}

}  // namespace

std::string prove_evidence(const Bench& bench, const Case& exercise) {
  const std::string remedy = fmt::format("run `casebook capture {}`", exercise.short_name());
  if (!is_present(exercise.pack_folder() / "pack.json")) throw InputError("no pack: " + remedy);
  const evidence::Pack pack = evidence::load_pack(exercise.pack_folder());
  if (const auto stale = evidence::stale_sources(pack, exercise.folder); !stale.empty()) {
    throw InputError(fmt::format("{} changed since the capture: {} on each back end",
                                 fmt::join(stale, ", "), remedy));
  }
  require_origin(exercise, pack, "the trace's");
  require_cause(bench, exercise, pack, "the pack's");
  std::vector<std::string_view> tools;
  tools.reserve(pack.runs.size());
  for (const evidence::Run& run : pack.runs) {
    if (!run.provenance.source_hashes.contains(broken_file_name)) {
      throw InputError("a run has no hash of broken.cu: " + remedy);
    }
    tools.push_back(run.tool == evidence::Tool::none ? "plain run" : name_of(run.tool));
  }
  // An author's own case may be from a release that made no recordings.
  const bool is_recorded = has_recording(pack);
  if (!is_recorded && exercise.folder.parent_path() == bench.installation.shipped_cases)
    throw InputError(fmt::format("no recording: {} on the simulator", remedy));
  const bool traces_anew =
      bench.device.backend == evidence::Backend::cpu && evidence::traced_finding(pack) != nullptr;
  if (traces_anew) prove_trace(bench, exercise, pack);

  const bool from_gpu = evidence::primary_run(pack).backend == evidence::Backend::gpu;
  const std::optional<evidence::OriginKind> origin = origin_kind(pack);
  return fmt::format("current: {}{}{}{}{}", fmt::join(tools, ", "),
                     from_gpu ? "" : "; no GPU run yet", is_recorded ? "" : "; no recording yet",
                     origin ? fmt::format("; origin {}", name_of(*origin)) : "",
                     traces_anew ? "; traced anew" : "");
}

}  // namespace casebook::workshop
