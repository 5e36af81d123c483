#include "workshop/judge/recorder.hpp"

#include <algorithm>
#include <future>
#include <stop_token>
#include <utility>

#include "support/error.hpp"
#include "support/files.hpp"
#include "workshop/judge/block_choice.hpp"
#include "workshop/judge/recorded_program.hpp"
#include "workshop/run/retrace.hpp"

namespace casebook::workshop {
namespace {

namespace rec = evidence::recording;
using Then = rec::Request::Then;
using evidence::Schedule;

/// It only adds a remark, so it may not hold the recording up for long.
constexpr std::chrono::seconds optimised_run_timeout{10};

Bench simulator_bench(Bench bench, bool is_debug) {
  if (bench.device.backend != evidence::Backend::cpu)
    bench.device = find_simulator(bench.installation, &bench.toolchain);
  bench.is_debug = is_debug;
  return bench;
}

/// Builds the program without -G on another thread, in case the -G build shows nothing.
class OptimisedBuild {
 public:
  OptimisedBuild(const Bench& bench, const Recorder::Program& program)
      : bench_(simulator_bench(bench, false)), on_stop_(bench.job.stop, Stop{stop_}) {
    bench_.job = {.stop = stop_.get_token(), .memory_mib = bench.job.memory_mib};
    built_ = std::async(std::launch::async, [&] { return RecordedProgram(bench_, program); });
  }
  ~OptimisedBuild() { stop_.request_stop(); }
  OptimisedBuild(const OptimisedBuild&) = delete;
  OptimisedBuild& operator=(const OptimisedBuild&) = delete;

  std::optional<evidence::Run> run() {
    try {
      return built_.get().run(bench_, Schedule::lockstep, optimised_run_timeout).run;
    } catch (const CompileError&) {
      return std::nullopt;
    }
  }

 private:
  struct Stop {
    std::stop_source source;
    void operator()() { source.request_stop(); }
  };

  Bench bench_;
  std::stop_source stop_;
  std::stop_callback<Stop> on_stop_;
  std::future<RecordedProgram> built_;
};

rec::Request request_for(const BlockChoice& choice, Then then, bool may_skip) {
  return {.kernel = choice.kernel,
          .launch = choice.launch,
          .block = choice.block,
          .window = choice.window.value_or(0),
          .may_skip = may_skip,
          .then = then};
}

/// All that a recording says of the whole run.
rec::Recording outline_of(const rec::Recording& whole) {
  return {.files = whole.files,
          .launches = whole.launches,
          .has_all_launches = whole.has_all_launches,
          .launch = whole.launch,
          .block = whole.block,
          .suspect = whole.suspect,
          .streams = whole.streams};
}

/// A run that was stopped after its block knows less of the whole than the survey does.
void adopt_outline(rec::Recording& recording, rec::Recording survey) {
  recording.suspect = survey.suspect;
  if (recording.has_all_launches || recording.launches.size() > survey.launches.size()) return;
  const auto renumber = [&](rec::Line& line) {
    if (line.file == rec::none) return;
    const rec::File& file = survey.files[line.file];
    const auto known = std::ranges::find(recording.files, file.name, &rec::File::name);
    line.file = static_cast<rec::Id>(known - recording.files.begin());
    if (known == recording.files.end()) recording.files.push_back(file);
  };
  for (rec::Launch& launch : survey.launches) {
    renumber(launch.issued_at);
    renumber(launch.defined_at);
  }
  for (rec::Operation& operation : survey.streams.operations) renumber(operation.issued_at);
  for (rec::MissingEdge& edge : survey.streams.missing_edges) renumber(edge.allocated_at);
  recording.launches = std::move(survey.launches);
  recording.streams = std::move(survey.streams);
  recording.has_all_launches = survey.has_all_launches;
}

bool is_of_suspect(const BlockChoice& settled, const rec::Recording& recording) {
  return recording.suspect && settled.kernel.empty() &&
         settled.launch == recording.suspect->launch && settled.block == recording.suspect->block;
}

bool is_of_block(const BlockChoice& settled, const rec::Recording& recording) {
  return settled.kernel.empty() && settled.launch == recording.launch &&
         settled.block == recording.block;
}

}  // namespace

/// The program, and what its first run showed. That run looks for the first finding, and records
/// the likeliest block on the way.
struct Recorder::Built {
  const RecordedProgram& program;
  Schedule schedule = Schedule::lockstep;
  evidence::Run run;
  rec::Recording outline;
  std::optional<BlockChoice> hint;  ///< where the optimised build's first finding is
  bool hides_fault = false;
};

Recorder::Recorder(Program program) : program_(std::move(program)) {
  const auto* const packed = std::get_if<PackProgram>(&program_);
  if (packed == nullptr) return;
  const std::vector<evidence::Run>& runs = packed->pack.runs;
  const auto simulated = std::ranges::find(runs, evidence::Backend::cpu, &evidence::Run::backend);
  optimised_ = simulated != runs.end() ? *simulated : primary_run(packed->pack);
}

Recorder::Recorder(Program program, evidence::Run optimised)
    : program_(std::move(program)), optimised_(std::move(optimised)) {}

Recorder::~Recorder() = default;

const RecordedProgram& Recorder::debug_build(const Bench& bench) {
  if (!debug_) debug_ = std::make_unique<RecordedProgram>(simulator_bench(bench, true), program_);
  return *debug_;
}

RunRequest Recorder::debug_request(const Bench& bench) {
  return debug_build(bench).request(bench, Schedule::lockstep);
}

std::shared_ptr<const evidence::Run> Recorder::answer(const Bench& given, const BlockChoice& choice,
                                                      const evidence::facts::Question& question,
                                                      std::size_t visit_count) {
  const Bench bench = simulator_bench(given, true);
  if (!question.visit) {
    RunRequest request = debug_request(bench);
    bench.job.report("following values");
    auto answered = retrace(bench.device, request, question, bench.job.stop);
    request.schedule = Schedule::hostile;
    return answered ? answered : retrace(bench.device, request, question, bench.job.stop);
  }
  // A stored recording may be another compiler's, whose visits are not these.
  if (!built_ && record(bench, choice).runs.at(0).recording->visits.size() != visit_count) {
    throw InputError(
        "this nvcc builds other code than was recorded. Record another block, and ask there");
  }
  const TemporaryFolder scratch;
  const bool is_suspect = is_of_suspect(choice, built_->outline);
  rec::Request wanted = request_for(choice, is_suspect ? Then::search : Then::stop,
                                    !is_suspect || !built_->run.partial.empty());
  wanted.file = std::filesystem::absolute(scratch.path() / "recording");
  bench.job.report("following values");
  return retrace(bench.device, built_->program.request(bench, built_->schedule, &wanted), question,
                 bench.job.stop);
}

rec::Recording Recorder::survey(const Bench& bench, const BlockChoice& choice) {
  std::optional<OptimisedBuild> optimised_build;
  if (!optimised_) optimised_build.emplace(bench, program_);
  auto built = std::make_unique<Built>(Built{debug_build(bench)});
  if (optimised_) {
    built->schedule = optimised_->schedule;
    built->hint = block_of_first_finding(*optimised_);
    built->hides_fault = optimised_->recording && optimised_->recording->debug_build_hides_fault;
  }

  // Another block of a launch that is cut down would take the place of the reported one.
  const bool is_open = choice.kernel.empty() && !choice.launch && !choice.block;
  BlockChoice guess = is_open ? built->hint.value_or(choice) : choice;
  if (built->program.is_cut_down()) guess = {};
  const bool is_exact = guess.block && (guess.launch || !guess.kernel.empty()) && !is_open;
  const bool was_cut_down = optimised_ && !optimised_->partial.empty();
  const rec::Request request = request_for(guess, is_exact ? Then::list : Then::search,
                                           guess.block && (!is_open || was_cut_down));
  RecordedProgram::Recorded first = built->program.record(bench, built->schedule, request);

  const auto shows_nothing = [](const RecordedProgram::Recorded& recorded) {
    return !recorded.recording.suspect && recorded.recording.streams.missing_edges.empty();
  };
  if (!optimised_ && !is_exact && shows_nothing(first) && first.run.schedule_can_matter &&
      first.run.exit_status == 0 && first.recording.has_all_launches) {
    RecordedProgram::Recorded hostile = built->program.record(bench, Schedule::hostile, request);
    if (!shows_nothing(hostile) || hostile.run.exit_status != 0) {
      built->schedule = Schedule::hostile;
      first = std::move(hostile);
    }
  }
  if (shows_nothing(first) && first.recording.has_all_launches && !first.run.unsupported) {
    if (const auto run = optimised_build ? optimised_build->run() : std::nullopt)
      built->hint = block_of_first_finding(*run);
    built->hides_fault = built->hint.has_value();
  }
  built->run = std::move(first.run);
  built->outline = outline_of(first.recording);
  built_ = std::move(built);
  return std::move(first.recording);
}

evidence::Pack Recorder::record(const Bench& given, const BlockChoice& choice) {
  const Bench bench = simulator_bench(given, true);
  rec::Recording recording = built_ ? rec::Recording{} : survey(bench, choice);
  const Built& built = *built_;
  BlockChoice wanted = settle(choice, built.outline, built.hint, built.program.own_files());

  const auto record_wanted = [&] {
    recording = {};
    const rec::Recording& outline = built.outline;
    // The suspect is run as it was, since its fault may come of what other blocks did.
    const bool is_suspect = is_of_suspect(wanted, outline);
    const bool is_listed =
        wanted.kernel.empty() && wanted.launch.value_or(rec::none) < outline.launches.size();
    const Then then = is_suspect ? Then::search : is_listed ? Then::stop : Then::list;
    RecordedProgram::Recorded next =
        built.program.record(bench, built.schedule,
                             request_for(wanted, then, !is_suspect || !built.run.partial.empty()));
    require_recorded(wanted, next.recording, next.run);
    recording = std::move(next.recording);
  };
  if (!built.outline.launches.empty() || wanted.launch || wanted.block || !wanted.kernel.empty()) {
    const bool is_cut_short = !recording.is_complete && recording.window.count == 1;
    if (!is_of_block(wanted, recording) || recording.window.index != wanted.window.value_or(0) ||
        is_cut_short) {
      record_wanted();
    }
    if (!wanted.window && is_of_suspect(wanted, recording) && recording.suspect &&
        recording.suspect->window != recording.window.index) {
      wanted.window = recording.suspect->window;
      record_wanted();
    }
  }

  adopt_outline(recording, built.outline);
  recording.debug_build_hides_fault = built.hides_fault;
  evidence::Run run = built.run;
  run.recording = std::make_shared<const rec::Recording>(std::move(recording));
  return built.program.pack_of(std::move(run));
}

}  // namespace casebook::workshop
