#include "evidence/pack/pack.hpp"

#include <algorithm>

#include "evidence/logs/read_log.hpp"
#include "evidence/pack/layout.hpp"
#include "evidence/pack/sources.hpp"
#include "support/error.hpp"

namespace casebook::evidence {

namespace fs = std::filesystem;

FrameJudge frame_judge(const Pack& pack) {
  return {pack.own_files, pack.harness, [&pack](const std::string& file) {
            const SourceFile* const source = find_source(pack, file);
            return source != nullptr ? &source->text : nullptr;
          }};
}

const Run& primary_run(const Pack& pack) {
  if (pack.runs.empty()) throw InputError("the pack holds no run");
  const auto rank = [](const Run& run) {
    const bool was_cut_short = run.findings.empty() && !run.complete && !run.partial.empty();
    return std::tuple(run.backend != Backend::gpu, run.findings.empty(), run.tool == Tool::none,
                      was_cut_short, is_clean(run));
  };
  return *std::min_element(pack.runs.begin(), pack.runs.end(),
                           [&](const Run& a, const Run& b) { return rank(a) < rank(b); });
}

const Run& shown_run(const Pack& pack) {
  return pack.shown ? pack.runs.at(*pack.shown) : primary_run(pack);
}

const Run* traced_run(const Pack& pack) {
  for (const Run& run : pack.runs) {
    if (run.retrace && finding_with_history(*run.retrace) != nullptr) return &run;
    // A program that gives up frees nothing, so its leaks explain nothing.
    if (!run.findings.empty() && !run.findings.front().site->trace.empty() &&
        !fails_without_cause(run))
      return &run;
  }
  return nullptr;
}

const Finding* traced_finding(const Pack& pack) {
  const Run* const run = traced_run(pack);
  if (run == nullptr) return nullptr;
  const Finding* const retraced = run->retrace ? finding_with_history(*run->retrace) : nullptr;
  return retraced != nullptr ? retraced : &run->findings.front();
}

const TraceStep* origin_step(const Pack& pack) {
  const Finding* const finding = traced_finding(pack);
  if (finding == nullptr) return nullptr;
  const Trace& trace = finding->site->trace;
  const auto marked = std::find_if(trace.begin(), trace.end(),
                                   [](const TraceStep& step) { return step.mark.has_value(); });
  return marked == trace.end() ? nullptr : &*marked;
}

Pack open_pack_or_log(const fs::path& target, const std::optional<fs::path>& source_root) {
  Pack pack;
  if (const auto folder = pack_folder(target)) {
    pack = load_pack(*folder);
  } else {
    pack.name = target == "-" ? "Standard input" : target.filename().string();
    pack.runs.push_back(read_log_file(target));
  }
  if (source_root) gather_sources(pack, *source_root);
  return pack;
}

}  // namespace casebook::evidence
