#include "simulator/runtime/recording.hpp"

#include <unistd.h>

#include <cstdio>

#include "simulator/checks/schedule_relevance.hpp"
#include "simulator/machine/decode.hpp"
#include "simulator/recorder/session.hpp"
#include "simulator/runtime/runtime.hpp"
#include "simulator/tracer/session.hpp"
#include "support/error.hpp"

namespace casebook::simulator {

RunRecording::RunRecording(Runtime& runtime) : runtime_(runtime) {
  runtime.tracing.start();
  if (!runtime.settings.record) return;
  session_ = std::make_unique<recorder::Session>(
      *runtime.settings.record, runtime.machine,
      recorder::Session::Host{
          [&](const HostStack& stack) { return runtime.reporter.host_frames(stack); },
          [&](const auto& line_of) { return runtime.journal.streams(line_of); },
          [&](const std::string& sentence) { runtime.reporter.report_partial(sentence); },
          runtime.settings.question ? runtime.settings.question->visit : std::nullopt,
          [&](const Block& block) { runtime.tracing.session()->answer_in(block); }});
  runtime.machine.add_observer(*session_);
  runtime.kernel_findings.attach(*session_);
  runtime.stream_findings.attach(*session_);
  runtime.journal.start();
}

RunRecording::~RunRecording() = default;

std::uint32_t RunRecording::issue(const Launch& launch) {
  if (!session_) return 0;
  decode(*launch.kernel);
  const std::uint32_t number = session_->issue(launch, capture_host_stack());
  if (session_->is_wanted(number)) runtime_.journal.keep_launch(number);
  return number;
}

void RunRecording::begin_work(const char* call) {
  if (session_) session_->begin_work(call);
  if (tracer::Session* const trace = runtime_.tracing.session()) trace->begin_work(call);
}

Outcome RunRecording::run(const Launch& launch, std::uint32_t number,
                          const std::function<Outcome(const Launch&)>& run_as_usual) {
  if (!session_) return run_as_usual(launch);
  const Outcome outcome = session_->run(launch, number, runtime_.sampler.is_active(), run_as_usual);
  if (!session_->is_done()) return outcome;

  save();
  runtime_.held_findings.release(runtime_.timeline.now());
  runtime_.reporter.report_partial("The program was stopped once the block was recorded.");
  runtime_.reporter.write_summary(schedule_can_matter(runtime_.machine));
  // Another thread may hold the lock of stdout, and wait for the runtime's.
  const std::string printed = runtime_.due_output + runtime_.machine.take_printed();
  fwrite_unlocked(printed.data(), 1, printed.size(), stdout);
  fflush_unlocked(stdout);
  _exit(0);
}

void RunRecording::save() {
  if (tracer::Session* const trace = runtime_.tracing.session()) trace->finish();
  try {
    if (session_) session_->save();
  } catch (const EnvironmentError& error) {
    std::fprintf(stderr, "casebook simulator: %s\n", error.what());
  }
}

}  // namespace casebook::simulator
