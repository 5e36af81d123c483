#include "workshop/judge/capture.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "evidence/frame_judge.hpp"
#include "evidence/pack/sources.hpp"
#include "support/error.hpp"
#include "workshop/course/kernels.hpp"
#include "workshop/judge/block_choice.hpp"
#include "workshop/judge/recorder.hpp"
#include "workshop/judge/story.hpp"
#include "workshop/run/execution.hpp"
#include "workshop/run/obstacle.hpp"
#include "workshop/system/environment.hpp"
#include "workshop/system/folders.hpp"

namespace casebook::workshop {
namespace {

constexpr std::chrono::seconds capture_timeout{600};
/// A case's pack is committed, so its logs stay small. The summary still has the total.
constexpr int case_print_limit = 32;
constexpr std::size_t case_log_bytes = 48 << 10;
/// A tool that a case is not about may take minutes over a huge input, and report only its echoes.
constexpr std::chrono::seconds other_tool_timeout{10};
constexpr int other_tool_print_limit = 8;

struct Plan {
  RunRequest request;
  std::vector<evidence::Tool> tools;
  std::vector<evidence::Schedule> asked_schedules;
  std::function<bool(const evidence::Run&)> passes;
  bool may_run_twice = true;
  bool is_a_case = false;  ///< whose sizes are known to be sane
  std::string toolkit;
  std::string target;  ///< empty if the user built the program
  bool small_logs = false;
};

Plan plan_for(const Device& device, const JobOptions& job, const CaptureOptions& options,
              const std::string& program, bool plain_run = false) {
  Plan plan{.request = {.arguments = {program},
                        .sanitizer_flags = options.sanitizer_flags,
                        .leak_check = options.leak_check && !options.no_leak_check,
                        .with_facts = true,
                        .only_block = options.only_block,
                        .timeout = job.timeout.value_or(capture_timeout),
                        .memory_mib = job.memory_mib,
                        .headway = job.headway},
            .asked_schedules = options.schedules,
            .passes = options.passes};
  if (options.no_leak_check && device.backend == evidence::Backend::cpu) {
    plan.request.sanitizer_flags.emplace_back("--leak-check=no");
  }
  if (!options.schedules.empty()) plan.request.schedule = options.schedules.front();
  append(plan.request.arguments, options.arguments);
  if (options.print_limit) plan.request.print_limit = *options.print_limit;
  plan.tools =
      tools_on(device,
               options.tools.empty() ? std::vector(sanitizer_tools.begin(), sanitizer_tools.end())
                                     : options.tools,
               plain_run);
  return plan;
}

void use_build(Plan& plan, const Bench& bench, const Build& build) {
  plan.request.roots = build.roots();
  plan.request.left_out = build.left_out();
  plan.toolkit = bench.toolchain.version;
  plan.target = build.target().name();
}

Execution run_once(const Device& device, const JobOptions& job, Plan plan, evidence::Tool tool) {
  const bool is_hostile = plan.request.schedule == evidence::Schedule::hostile;
  job.report(is_hostile ? "running in a hostile order" : describe_run(tool));
  plan.request.tool = tool;
  Execution execution = execute(device, plan.request, job.stop);
  const evidence::Run& run = execution.run;
  if (!plan.small_logs || run.log.size() <= 2 * case_log_bytes || run.findings.size() <= 2) {
    return execution;
  }
  // A log is never edited, so one with huge frames is captured again with fewer records.
  const std::size_t fitting = run.findings.size() * case_log_bytes / run.log.size();
  plan.request.print_limit = std::max(2, static_cast<int>(fitting));
  return execute(device, plan.request, job.stop);
}

/// The sanitizer does not print the size that failed. But if the GPU is mostly free once the
/// program has ended, it was the program that asked for too much, and that is a finding.
void judge_lack_of_memory(const JobOptions& job, Execution& execution, Capture& capture) {
  constexpr std::string_view advice = "`--on cpu` shows how much it asks for";
  const std::optional<GpuMemory> memory = ask_gpu_memory(job.stop);
  if (memory && memory->used_mib > memory->total_mib / 2) {
    execution.obstacle += fmt::format(": other programs hold {} of its {} MiB. {}",
                                      memory->used_mib, memory->total_mib, advice);
    return;
  }
  execution.obstacle.clear();
  if (!capture.notes.empty()) return;
  capture.notes.push_back(fmt::format(
      "the program asked for more memory than the GPU has free{}. {}",
      memory ? fmt::format(" ({} MiB)", memory->total_mib - memory->used_mib) : "", advice));
}

std::string stopped_sentence(const ProcessResult& process) {
  return fmt::format("The program {}, and was stopped.", process.describe_ending());
}

/// So that the pack says it too, on every page.
void mark_early_end(Execution& execution) {
  evidence::Run& run = execution.run;
  if (execution.process.ending == ProcessResult::Ending::timed_out) {
    evidence::mark_partial(run, stopped_sentence(execution.process));
  } else if (run.tool == evidence::Tool::simulator && execution.process.succeeded() &&
             !run.complete && !run.unsupported) {
    evidence::mark_partial(run,
                           "The program ended with no exit handlers, as by _exit, so its queued "
                           "work was not run and its leaks were not counted.");
  }
}

Capture run_tools(const Device& device, const JobOptions& job, const Plan& plan) {
  Capture capture;
  const auto start = std::chrono::steady_clock::now();
  for (const evidence::Tool tool : plan.tools) {
    Execution execution = run_once(device, job, plan, tool);
    capture.took = std::chrono::steady_clock::now() - start;
    if (!plan.is_a_case && !execution.obstacle.empty() && ran_out_of_gpu_memory(execution.run)) {
      judge_lack_of_memory(job, execution, capture);
    }
    capture.obstacle = execution.obstacle;
    const bool timed_out = execution.process.ending == ProcessResult::Ending::timed_out;
    if (!execution.obstacle.empty() && !execution.run.unsupported && !timed_out) break;
    if (!execution.process.succeeded()) capture.bad_ending = execution.process.describe_ending();
    // The simulator is far slower than a GPU, so its running out of time proves nothing.
    if (timed_out && tool == evidence::Tool::simulator && capture.obstacle.empty() &&
        execution.run.findings.empty()) {
      capture.obstacle = fmt::format(
          "the program {}, so it is not judged. --timeout gives it more time", capture.bad_ending);
    }
    mark_early_end(execution);
    execution.run.provenance.toolkit = plan.toolkit;
    if (!plan.target.empty()) execution.run.provenance.target = plan.target;
    capture.pack.runs.push_back(std::move(execution.run));
    if (timed_out) break;
  }
  return capture;
}

bool shows_nothing(const Capture& capture, const Plan& plan) {
  return capture.obstacle.empty() && capture.bad_ending.empty() &&
         plan.passes(capture.pack.runs.at(0));
}

/// Both runs are kept, and one that shows a fault comes first.
Capture add_hostile_run(const Device& device, const JobOptions& job, Plan plan, Capture lockstep) {
  plan.request.schedule = evidence::Schedule::hostile;
  Capture hostile = run_tools(device, job, plan);
  if (!shows_nothing(hostile, plan)) {
    hostile.pack.runs.push_back(std::move(lockstep.pack.runs[0]));
    return hostile;
  }
  if (hostile.pack.runs[0].program_output != lockstep.pack.runs[0].program_output) {
    lockstep.schedule_note =
        "the program printed something else under the hostile schedule. If its results should not "
        "depend on the order of threads, that is a bug: compare the two outputs in the pack's "
        "runs/";
  }
  std::vector<evidence::Run>& runs = lockstep.pack.runs;
  const bool says_more = runs[0].remarks.empty() && !hostile.pack.runs[0].remarks.empty();
  runs.insert(says_more ? runs.begin() : runs.end(), std::move(hostile.pack.runs[0]));
  return lockstep;
}

Capture run_plan(const Device& device, const JobOptions& job, const Plan& plan) {
  Capture capture = run_tools(device, job, plan);
  if (plan.asked_schedules.size() == 1 || !shows_nothing(capture, plan)) return capture;
  const bool is_asked = !plan.asked_schedules.empty();
  if (!is_asked && !capture.pack.runs[0].schedule_can_matter) return capture;
  // Unasked, a second run must be well within the time limit.
  const bool was_quick = 10 * capture.took <= plan.request.timeout;
  if (is_asked || (plan.may_run_twice && was_quick))
    return add_hostile_run(device, job, plan, std::move(capture));
  capture.schedule_note = fmt::format(
      "{}, so it ran in lockstep only. The order of its threads could matter: --schedule both "
      "also tries a hostile one",
      plan.may_run_twice ? "the program is slow" : "the program may not be safe to run twice");
  return capture;
}

/// Adds a run under each tool that the plan lacks, and a plain one. None of them can fail the
/// capture: one that says nothing about the code is kept, with the reason.
void add_other_tools(const Bench& bench, Plan plan, evidence::Pack& pack) {
  plan.request.timeout = bench.job.timeout.value_or(other_tool_timeout);
  plan.request.print_limit = std::min(plan.request.print_limit, other_tool_print_limit);
  plan.request.sanitizer_flags.clear();  // They are for the case's own tools.
  plan.small_logs = true;
  for (const evidence::Tool tool :
       tools_on(bench.device, {sanitizer_tools.begin(), sanitizer_tools.end()}, true)) {
    if (std::count(plan.tools.begin(), plan.tools.end(), tool) != 0) continue;
    Execution execution = run_once(bench.device, bench.job, plan, tool);
    evidence::Run& run = execution.run;
    if (!run.exit_status) {
      evidence::mark_partial(run, stopped_sentence(execution.process));
    } else if (!execution.obstacle.empty()) {
      evidence::mark_partial(run, fmt::format("It is not judged: {}.", execution.obstacle));
    }
    run.provenance.toolkit = plan.toolkit;
    run.provenance.target = plan.target;
    pack.runs.push_back(std::move(run));
  }
}

/// A kernel that was compiled at run time has no file, so lead to the script that launched it.
void lead_to_known_source(evidence::Pack& pack) {
  if (pack.runs.empty() || evidence::primary_run(pack).findings.empty()) return;
  const evidence::Frame* frame =
      evidence::frame_judge(pack).user_frame(evidence::primary_run(pack).findings[0]);
  if (frame == nullptr || evidence::find_source(pack, frame->file) != nullptr) return;
  for (const evidence::SourceFile& source : pack.sources) pack.own_files.push_back(source.name);
}

bool lacks_device_lines(const evidence::Run& run) {
  if (run.findings.empty()) return false;
  const evidence::Frames& frames = run.findings[0].site->device_frames;
  return !frames.empty() &&
         std::ranges::all_of(frames, [](const evidence::Frame& frame) { return frame.line == 0; });
}

/// A leak or a failed call has no block to step through.
bool concerns_a_kernel(const evidence::Run& run) {
  return std::ranges::any_of(run.findings, [](const evidence::Finding& finding) {
    return finding.kind != evidence::Kind::leak && finding.kind != evidence::Kind::api_error;
  });
}

/// With --floats, a run that watches them. It leads the pack if the others found nothing worse.
void add_float_run(const Device& device, const JobOptions& job, Plan plan,
                   const RunRequest& request, Capture& capture) {
  plan.request.arguments = request.arguments;
  plan.request.folder = request.folder;
  plan.request.roots = request.roots;
  plan.request.watches_floats = true;
  Capture watched = run_tools(device, job, plan);
  if (capture.obstacle.empty()) capture.obstacle = watched.obstacle;
  if (watched.pack.runs.empty()) return;
  const auto leads = [](const evidence::Run& run) {
    return !run.findings.empty() && run.findings[0].kind != evidence::Kind::leak;
  };
  std::vector<evidence::Run>& runs = capture.pack.runs;
  const bool comes_first = leads(watched.pack.runs[0]) && !leads(runs.at(0));
  runs.insert(comes_first ? runs.begin() : runs.end(), std::move(watched.pack.runs[0]));
}

/// What a capture on the simulator gets from the program's -G build, which is made only if needed.
class SecondLook {
 public:
  SecondLook(const Bench& bench, const Plan& plan, const CaptureOptions& options,
             Recorder::Program program, Capture& capture)
      : bench_(bench),
        plan_(plan),
        options_(options),
        capture_(capture),
        recorder_(std::move(program), capture.pack.runs.at(0)) {}

  void add_story() {
    const auto debug_build = [this] { return recorder_.debug_request(bench_); };
    if (options_.floats) add_float_run(bench_.device, bench_.job, plan_, debug_build(), capture_);
    if (options_.traces)
      workshop::add_story({bench_.device, bench_.job, plan_.request, debug_build}, options_.why,
                          capture_.took, capture_.pack.runs.at(0));
  }

  /// Of the block that the first run is about.
  void add_recording() {
    evidence::Run& run = capture_.pack.runs.at(0);
    BlockChoice choice;
    if (!run.findings.empty() && run.findings[0].kind == evidence::Kind::not_finite)
      choice = block_of_first_finding(run).value_or(choice);
    run.recording = recorder_.record(bench_, choice).runs.at(0).recording;
  }

 private:
  const Bench& bench_;
  const Plan& plan_;
  const CaptureOptions& options_;
  Capture& capture_;
  Recorder recorder_;
};

}  // namespace

Capture capture_case(const Bench& given, const Case& exercise, CaptureOptions options) {
  const Bench bench = given.for_case(exercise);
  const ReproSettings& repro = exercise.repro;
  const bool on_gpu = bench.device.backend == evidence::Backend::gpu;
  const Arguments own_arguments = options.arguments;
  if (options.arguments.empty()) {
    options.arguments = on_gpu ? repro.args : repro.cpu_args;
    if (!options.only_block) options.only_block = repro.only_block;
  }
  const bool wants_every_run = on_gpu && options.tools.empty();
  if (options.tools.empty()) options.tools = repro.tools;
  if (!on_gpu && !options.why) {
    options.floats |= repro.floats;
    if (own_arguments.empty()) options.why = repro.why;
  }
  if (on_gpu && !options.print_limit) options.print_limit = repro.print_limit;
  append(options.sanitizer_flags, exercise.check.sanitizer_flags);
  // After a fault every buffer leaks, which would blur the count of errors.
  options.leak_check |= exercise.is_about_a_leak();

  const std::unique_ptr<Build> build = bench.build_repro(exercise);
  Plan plan = plan_for(bench.device, bench.job, options, "./repro", exercise.check.plain_run);
  plan.request.folder = build->folder();
  plan.request.harness = harness_name;
  plan.is_a_case = true;
  use_build(plan, bench, *build);
  plan.request.print_limit = options.print_limit.value_or(case_print_limit);
  plan.request.timeout = bench.job.timeout.value_or(2 * exercise.check.timeout);
  plan.small_logs = !options.print_limit;
  Capture capture = run_plan(bench.device, bench.job, plan);
  // A program that hung once would hang four times more.
  if (wants_every_run && capture.obstacle.empty() && capture.pack.runs.back().exit_status) {
    add_other_tools(bench, plan, capture.pack);
  }
  if (!bench.why_simulated.empty()) capture.notes.push_back(bench.why_simulated);

  if (!on_gpu && capture.obstacle.empty()) {
    Recorder::CaseProgram program{exercise, shipped_kernel(exercise), own_arguments};
    if (own_arguments.empty()) program.exercise.repro.only_block = options.only_block;
    SecondLook look(bench, plan, options, std::move(program), capture);
    look.add_story();
    if (options.records) look.add_recording();
  }

  std::vector<std::string> names = exercise.own_files();
  names.emplace_back("repro.cpp");
  append(names, exercise.build.sources);
  for (const auto& header : headers_in(exercise.folder)) {
    if (std::ranges::count(names, header.filename().string()) == 0)
      names.push_back(header.filename());
  }
  for (const std::string& name : names) {
    capture.pack.sources.push_back({name, read_file(exercise.folder / name)});
  }
  capture.pack.own_files = exercise.own_files();
  capture.pack.harness = harness_name;
  evidence::record_source_hashes(capture.pack);
  return capture;
}

Capture capture_recipe(const Bench& bench, const Recipe& recipe, CaptureOptions options) {
  const BuiltProgram program = bench.build_program(recipe);
  options.leak_check = true;  // As on the simulator.
  // It runs in the user's folder, where the files that its arguments name are.
  Plan plan = plan_for(bench.device, bench.job, options, program.executable);
  use_build(plan, bench, *program.build);
  Capture capture = run_plan(bench.device, bench.job, plan);

  if (bench.device.backend == evidence::Backend::cpu && capture.obstacle.empty()) {
    SecondLook look(bench, plan, options, Recorder::FileProgram{recipe, options.arguments},
                    capture);
    look.add_story();
    try {
      if (options.records && concerns_a_kernel(capture.pack.runs.at(0))) look.add_recording();
    } catch (const Cancelled&) {
      throw;
    } catch (const std::runtime_error& error) {
      // The findings stand without it.
      capture.pack.warnings.push_back(fmt::format("The pack has no recording: {}.", error.what()));
    }
  }

  program.put_sources_in(capture.pack);
  evidence::gather_sources(capture.pack, options.source_root.value_or(program.source_folder));
  evidence::record_source_hashes(capture.pack);
  return capture;
}

Capture capture_program(const Installation& installation, const JobOptions& job,
                        CaptureOptions options) {
  const std::string program = options.arguments.at(0);
  options.arguments.erase(options.arguments.begin());
  if (!find_program(program)) {
    throw InputError(fmt::format("there is no program {} that can be run", program));
  }
  const Device device =
      choose_device(installation, job.backend, nullptr, job.stop, job.wait_listener());
  const std::filesystem::path root = std::filesystem::absolute(options.source_root.value_or("."));
  Plan plan = plan_for(device, job, options, program);
  plan.request.roots = {std::filesystem::weakly_canonical(root)};
  plan.may_run_twice = false;
  plan.request.watches_floats = options.floats;
  Capture capture = run_plan(device, job, plan);
  if (device.backend == evidence::Backend::cpu && options.traces && capture.obstacle.empty()) {
    plan.request.watches_floats = false;
    add_story({device, job, plan.request}, options.why, capture.took, capture.pack.runs.at(0));
  }
  evidence::gather_sources(capture.pack, root);
  lead_to_known_source(capture.pack);
  if (!capture.pack.runs.empty() && lacks_device_lines(evidence::primary_run(capture.pack))) {
    capture.notes.emplace_back(
        "the kernel has no line numbers. Build with `-lineinfo`; in CMake, add it to "
        "CMAKE_CUDA_FLAGS");
  }
  evidence::record_source_hashes(capture.pack);
  return capture;
}

void keep_other_backend(evidence::Pack& pack, const std::filesystem::path& folder) {
  std::vector<evidence::Run> kept;
  if (is_present(folder / "pack.json")) kept = evidence::load_pack(folder).runs;
  const evidence::Backend replaced = pack.runs.at(0).backend;
  std::erase_if(kept, [&](const evidence::Run& run) { return run.backend == replaced; });
  // The GPU's runs come first.
  pack.runs.insert(replaced == evidence::Backend::gpu ? pack.runs.end() : pack.runs.begin(),
                   kept.begin(), kept.end());
}

}  // namespace casebook::workshop
