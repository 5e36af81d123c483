#include "workshop/judge/story.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "evidence/facts/trace_facts.hpp"
#include "evidence/names.hpp"
#include "support/error.hpp"
#include "workshop/run/retrace.hpp"

namespace casebook::workshop {
namespace {

namespace facts = evidence::facts;

/// A -G build runs several times the instructions, and a traced block many times slower again.
std::chrono::seconds patience_after(std::chrono::steady_clock::duration took) {
  return std::chrono::seconds(20) + 20 * std::chrono::ceil<std::chrono::seconds>(took);
}

/// Whether values could add to what its facts tell.
bool has_a_history(const evidence::Finding& finding) {
  if (!finding.site->facts) return false;
  const facts::Event& event = finding.site->facts->event;
  if (const auto* const bad = std::get_if<facts::BadAccess>(&event))
    return bad->cause != facts::AccessFault::released;
  if (std::holds_alternative<facts::FailedCall>(event) ||
      std::holds_alternative<facts::UninitializedRead>(event))
    return true;
  return finding.block && !std::holds_alternative<facts::StreamRace>(event) &&
         !std::holds_alternative<facts::FreedInUse>(event) &&
         !std::holds_alternative<facts::UsedBeforeAllocation>(event) &&
         !std::holds_alternative<facts::Leak>(event);
}

std::optional<facts::Question> question_about(const evidence::Run& run) {
  if (evidence::fails_without_cause(run)) return facts::Question{.division_by_zero = true};
  if (run.findings.empty() || evidence::finding_with_history(run) != nullptr ||
      !has_a_history(run.findings[0]))
    return std::nullopt;
  return facts::Question{.finding = run.findings[0].kind, .block = run.findings[0].block};
}

/// The two builds may fault in different threads, but in the same launch or call.
bool is_same_fault(const evidence::Finding& one, const evidence::Finding& other) {
  const evidence::FrameJudge judge;
  const evidence::Frame* const first = judge.user_frame(one.site->host_frames);
  const evidence::Frame* const second = judge.user_frame(other.site->host_frames);
  return one.space == other.space &&
         (first == nullptr || second == nullptr || first->line == second->line);
}

[[noreturn]] void refuse_line(const facts::Question& why) {
  throw InputError(fmt::format(
      "--why: {}{} runs line {}{}. It must be a line of device code that has an instruction",
      why.thread ? "no thread " + evidence::format_index(*why.thread) : "no thread",
      why.block ? " of a block " + evidence::format_index(*why.block) : "", why.line,
      why.file.empty() ? "" : " of " + why.file));
}

}  // namespace

void add_story(const TracedProgram& program, const std::optional<facts::Question>& why,
               std::chrono::steady_clock::duration took, evidence::Run& run) {
  const std::optional<facts::Question> question = why ? why : question_about(run);
  if (!question) return;
  const auto ask = [&](RunRequest request) {
    program.job.report("following values");
    request.schedule = run.schedule;
    request.only_block = program.as_run.only_block;
    request.memory_mib = program.as_run.memory_mib;
    request.timeout = program.job.timeout.value_or(patience_after(took));
    request.headway = program.job.headway;
    return retrace(program.simulator, std::move(request), *question, program.job.stop);
  };
  bool is_built = false;
  if (program.debug_build) {
    try {
      run.retrace = ask(program.debug_build());
      is_built = true;
    } catch (const CompileError&) {
      // Some code compiles only when it is optimised.
    }
  }
  if (run.retrace && question->finding &&
      !is_same_fault(run.findings[0], *finding_with_history(*run.retrace)))
    run.retrace.reset();
  const bool may_run_again = program.debug_build || !question->division_by_zero;
  if (!run.retrace && may_run_again && (question->finding || !is_built))
    run.retrace = ask(program.as_run);
  if (why && !run.retrace) refuse_line(*why);
}

}  // namespace casebook::workshop
