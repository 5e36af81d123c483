#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <iostream>
#include <set>

#include "cli/capture_after.hpp"
#include "cli/capture_subject.hpp"
#include "cli/commands.hpp"
#include "cli/shared/exit_code.hpp"
#include "cli/shared/gate.hpp"
#include "cli/shared/json_reports.hpp"
#include "cli/shared/story.hpp"
#include "cli/shared/verdict_report.hpp"
#include "evidence/pack/sources.hpp"
#include "evidence/render/json.hpp"
#include "support/error.hpp"
#include "support/text.hpp"
#include "workshop/system/folders.hpp"

namespace casebook::cli {
namespace {

/// Whether the case's pack has a run that a capture would replace, of the sources as they are.
bool has_current_evidence(const workshop::Case& exercise, const CaptureOptions& options) {
  try {
    evidence::Pack pack = evidence::load_pack(exercise.pack_folder());
    const std::vector<evidence::Run> runs = std::move(pack.runs);
    return std::any_of(runs.begin(), runs.end(), [&](const evidence::Run& run) {
      pack.runs = {run};
      return options.run.backend.value_or(run.backend) == run.backend &&
             evidence::stale_sources(pack, exercise.folder).empty();
    });
  } catch (const InputError&) {
    return false;
  }
}

/// A learner who types `capture CASE` most likely wants to run their own code.
void ask_before_renewing(const Context& context, const workshop::Case& exercise,
                         const CaptureOptions& options) {
  if (options.force || !can_ask() || !has_current_evidence(exercise, options)) return;
  const std::string name = exercise.short_name();
  warn(
      fmt::format("this runs the case's own broken.cu, not your copy, and replaces the evidence of "
                  "{}, which is current.\n"
                  "  To run your copy and keep its evidence:  {}\n"
                  "  To capture the original elsewhere:       {}",
                  name, context.command("check " + name + " -o PACK"),
                  context.command("capture " + name + " -o PACK")));
  if (!user_agrees("Replace the evidence?")) {
    throw InputError("the evidence is as it was; --force replaces it with no question");
  }
}

evidence::facts::Question question_of(const CaptureOptions& options) {
  const std::size_t colon = options.why.rfind(':');
  const std::string_view number = std::string_view(options.why).substr(colon + 1);
  evidence::facts::Question question{.block = options.block, .thread = options.thread};
  const auto [end, error] =
      std::from_chars(number.data(), number.data() + number.size(), question.line);
  if (error != std::errc{} || end != number.data() + number.size() || question.line < 1) {
    throw InputError(
        fmt::format("--why takes LINE or FILE:LINE, and '{}' is neither", options.why));
  }
  // The build knows a file by another folder.
  if (colon != std::string::npos)
    question.file = std::filesystem::path(options.why.substr(0, colon)).filename();
  return question;
}

workshop::CaptureOptions settings_of(const CaptureOptions& options, const Gate& gate) {
  workshop::CaptureOptions settings = options.settings;
  if (gate.is_selective()) {
    // What the gate lets through must neither use up the log nor spare a run its second schedule.
    constexpr int gate_print_limit = 10'000;
    settings.print_limit = settings.print_limit.value_or(gate_print_limit);
    settings.passes = [&gate](const evidence::Run& run) { return gate.passes(run); };
  }
  if (!options.why.empty()) settings.why = question_of(options);
  if (options.block && !options.kernel.empty())
    settings.only_block = {options.kernel, *options.block};
  if (options.block && !settings.only_block && !settings.why)
    throw InputError("--block requires --kernel or --why");
  return settings;
}

workshop::Capture make_capture(const Context& context, const CaptureSubject& subject,
                               const CaptureOptions& options, const Gate& gate) {
  StatusLine status;
  workshop::JobOptions job = job_for(options.run, &status);
  const workshop::CaptureOptions settings = settings_of(options, gate);
  const char* const steering =
      settings.only_block ? "--kernel and --block steer the simulator, so they need --on cpu"
      : !settings.schedules.empty() ? "--schedule steers the simulator, so it needs --on cpu"
      : settings.why                ? "only the simulator follows values, so --why needs --on cpu"
      : settings.floats ? "only the simulator follows values, so --floats needs --on cpu"
                        : nullptr;
  if (steering != nullptr) {
    if (job.backend == evidence::Backend::gpu) throw InputError(steering);
    job.backend = evidence::Backend::cpu;
  }
  if (options.targets.empty()) return capture_program(context.installation, job, settings);
  const workshop::Bench bench(context.installation, job);
  return subject.exercise ? capture_case(bench, *subject.exercise, settings)
                          : capture_recipe(bench, subject.recipe, settings);
}

void refuse_bad_request(const evidence::Pack& pack) {
  for (const evidence::Run& run : pack.runs) {
    if (!run.unsupported || !run.unsupported->is_bad_request) continue;
    throw InputError(fmt::format(
        "cannot run {}{}", run.unsupported->what,
        run.findings.empty() ? ""
                             : ". The run had errors, which a capture without --kernel shows"));
  }
}

int exit_code_of(const workshop::Capture& capture) {
  int code = exit_code::done;
  for (evidence::Run run : capture.pack.runs) {
    if (!run.partial.empty()) code = exit_code::cannot_judge;
    // A run that was cut short with a reason has not failed.
    run.complete |= !run.partial.empty();
    run.partial.clear();
    if (!capture.bad_ending.empty() || !evidence::is_clean(run)) return exit_code::code_failed;
  }
  return code;
}

/// A capture fails on any finding, unless it is told otherwise.
GateFlags gate_flags_of(const CaptureOptions& options) {
  GateFlags flags = options.gate;
  if (flags.suppressions && flags.fail_on.empty()) flags.fail_on = {"any"};
  return flags;
}

/// The pack on disk keeps what is suppressed here.
evidence::GateReport apply_gate(const Gate& gate, workshop::Capture& capture) {
  evidence::GateReport report = gate.apply(capture.pack);
  // No log tells that its program had to be stopped.
  if (report.ruling && report.ruling->verdict != evidence::Verdict::fail &&
      gate.fails_on_every_kind() && !capture.bad_ending.empty()) {
    report.ruling = {.verdict = evidence::Verdict::fail,
                     .reason = "the program " + capture.bad_ending};
  }
  if (report.ruling && !capture.obstacle.empty()) {
    report.ruling = {.verdict = evidence::Verdict::not_judged, .reason = capture.obstacle};
  }
  return report;
}

/// Says what else the user should know of the runs, and returns the exit code.
int conclude(const workshop::Capture& capture, const Gate& gate,
             const evidence::GateReport& report) {
  if (!capture.obstacle.empty()) throw EnvironmentError(capture.obstacle);
  for (const std::string& note : capture.notes) warn(note);
  if (!capture.schedule_note.empty()) warn(capture.schedule_note);
  if (!capture.bad_ending.empty() && evidence::primary_run(capture.pack).findings.empty()) {
    warn(fmt::format("the program {}", capture.bad_ending));
  }
  gate.print(report);
  return report.ruling ? exit_code::of(report.ruling->verdict) : exit_code_of(capture);
}

std::string outcome_of(const evidence::Run& run) {
  if (run.unsupported) return "not judged";
  const std::uint64_t errors =
      std::max<std::uint64_t>(run.reported_errors.value_or(0), run.findings.size());
  const std::string ending = !run.exit_status ? "; the program had to be stopped"
                             : *run.exit_status != 0
                                 ? fmt::format("; exit code {}", *run.exit_status)
                                 : "";
  if (run.tool == evidence::Tool::none) {
    return (run.partial.empty() ? "ran" : "not judged") + ending;
  }
  if (errors != 0) return counted(errors, "error") + ending;
  if (!run.complete) return "the log ends before its summary" + ending;
  if (!run.notices.empty()) return run.notices[0] + ending;
  return (run.partial.empty() ? "no errors" : "not judged: the run was partial") + ending;
}

void print_capture(const Context& context, const evidence::Pack& pack,
                   const std::filesystem::path& folder, const std::string& target) {
  const evidence::Provenance& made = pack.runs[0].provenance;
  print_paragraph(fmt::format("Captured on the {} into {}", made.device, shown_path(folder)), 0,
                  Style::bold);
  if (!made.target.empty()) print_beside("  " + fit("built for", 11), 13, made.target);
  for (const evidence::Run& run : pack.runs) {
    const bool fine = evidence::is_clean(run) && run.exit_status == 0;
    const std::string_view tool = run.tool == evidence::Tool::none ? "no tool" : name_of(run.tool);
    print_beside(
        "  " + fit(tool, 11), 13,
        outcome_of(run) +
            (run.schedule == evidence::Schedule::hostile ? ", under the hostile schedule" : ""),
        fine ? Style::green : Style::red);
  }
  std::set<std::string> said;
  for (const evidence::Run& run : pack.runs) {
    for (const std::string& sentence : run.partial) {
      if (!said.insert(sentence).second) continue;
      print_beside("\n  " + paint(Style::yellow, fit("Partial", 11)), 13, sentence);
    }
    for (const std::string& remark : run.remarks) {
      if (run.backend != evidence::Backend::cpu || !said.insert(remark).second) continue;
      print_beside("\n  " + paint(Style::yellow, fit("Remark", 11)), 13, remark);
    }
  }
  const evidence::Run& primary = evidence::primary_run(pack);
  if (!primary.findings.empty() && evidence::fails_without_cause(primary)) {
    print_paragraph(
        fmt::format(
            "\nThe program failed with exit code {}. It also leaks, which does not explain that.",
            primary.exit_status.value_or(0)),
        2);
  } else {
    print_findings(primary, evidence::frame_judge(pack));
  }
  const evidence::Finding* const traced = evidence::traced_finding(pack);
  if (traced != nullptr && evidence::is_answer(*traced)) {
    fmt::print("\n");
    print_story(evidence::inspect::story_of(evidence::traced_run(pack)->retrace.get(), {}));
  }
  print_next({{context.command("show " + target), "read it here"},
              {context.command("view " + target), "open it beside the source"},
              {context.command("export " + target + " -o report.html"), "make a page to share"}});
}

int report_compile_failure(const Context& context, const workshop::CompileError& failure,
                           const CaptureSubject& subject) {
  if (context.json) {
    print_compile_failure_json(failure.errors());
    return exit_code::code_failed;
  }
  const workshop::Recipe recipe =
      subject.exercise ? workshop::Recipe{.sources = {subject.exercise->broken_file()}}
                       : subject.recipe;
  const std::vector<workshop::Source> sources = workshop::sources_of(recipe);
  const auto blamed = std::ranges::find(sources, failure.errors()[0].file, &workshop::Source::name);
  const std::size_t index = blamed == sources.end() ? 0 : blamed - sources.begin();
  const std::string name = subject.exercise ? subject.exercise->short_name()
                           : blamed == sources.end() && sources.size() > 1
                               ? "The program"
                               : recipe.sources[index].string();
  print_paragraph(name + " does not compile, so no pack was written.", 0, Style::red);
  print_compiler_errors(failure.errors(), {sources[index].name, sources[index].text},
                        recipe.sources[index]);
  print_next({}, "Fix the first error. Name every source, and each -I, -D or -rdc that it needs.");
  return exit_code::code_failed;
}

}  // namespace

int run_capture(const Context& context, const CaptureOptions& given) {
  const Gate gate(gate_flags_of(given));
  const CaptureSubject subject = subject_to_capture(context, given);
  if (given.after && subject.exercise) {
    throw InputError("--after is for your own code. A case has its fix, and `check` judges yours");
  }
  const CaptureOptions options = given.after ? options_to_prove(given) : given;
  const std::optional<workshop::Case>& exercise = subject.exercise;
  // Renewing a case's own evidence is what `capture CASE` is for.
  const bool renews = options.output.empty();
  const std::filesystem::path folder = renews ? exercise->pack_folder() : options.output;
  const auto replace = static_cast<evidence::Replace>(renews || options.force || options.after);
  evidence::check_pack_destination(folder, replace);
  if (renews) ask_before_renewing(context, *exercise, options);

  workshop::Capture capture;
  try {
    capture = make_capture(context, subject, options, gate);
  } catch (const workshop::CompileError& failure) {
    return report_compile_failure(context, failure, subject);
  }
  refuse_bad_request(capture.pack);
  if (!capture.obstacle.empty() && (renews || capture.pack.runs.empty())) {
    throw EnvironmentError(capture.obstacle);
  }

  if (options.after) {
    workshop::Capture gated = capture;
    const evidence::GateReport report = apply_gate(gate, gated);
    const evidence::Proof::Verdict proof = add_fixed_capture(context, options, capture, report);
    const int code = conclude(capture, gate, report);
    // A clean run of sources that have failed before was only lucky.
    const bool is_disproved = proof == evidence::Proof::Verdict::failed && !report.ruling;
    return is_disproved ? exit_code::code_failed : code;
  }

  const bool replaces_a_pack = !renews && workshop::is_present(folder / "pack.json");
  evidence::Pack saved = capture.pack;
  try {
    if (renews) workshop::keep_other_backend(saved, folder);
  } catch (const InputError& error) {
    if (!options.force) throw InputError(fmt::format("{}. --force replaces it", error.what()));
  }
  evidence::save_pack(saved, folder, replace);
  // A framework's backtrace names many files that are not the user's.
  if (!saved.warnings.empty()) {
    const std::size_t more = saved.warnings.size() - 1;
    warn(saved.warnings[0] + (more == 0 ? "" : fmt::format(" ({} more like this.)", more)));
  }
  if (renews && !evidence::stale_sources(saved, exercise->folder).empty()) {
    warn("the other back end's evidence is of older sources: capture there too");
  }

  const evidence::GateReport report = apply_gate(gate, capture);
  if (context.json) {
    evidence::write_json(std::cout, capture.pack, {}, &report);
  } else {
    print_capture(context, capture.pack, folder,
                  renews ? exercise->short_name() : shell_word(folder));
  }
  if (replaces_a_pack && capture.obstacle.empty() && exit_code_of(capture) == exit_code::done) {
    warn(
        "this clean run replaced the pack's evidence, and its notes stay. To show that a fix "
        "works, capture the failure, and then the fixed code with --after");
  }
  return conclude(capture, gate, report);
}

}  // namespace casebook::cli
