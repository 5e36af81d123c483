#include "simulator/runtime/tracing.hpp"

#include <unistd.h>

#include "simulator/runtime/runtime.hpp"
#include "simulator/tracer/session.hpp"

namespace casebook::simulator {

RunTracing::RunTracing(Runtime& runtime, Reporter& next) : runtime_(runtime), next_(next) {}

RunTracing::~RunTracing() = default;

void RunTracing::start() {
  const Settings& settings = runtime_.settings;
  if (!settings.follows_values) return;
  session_ = std::make_unique<tracer::Session>(
      settings.question, settings.watches_floats, runtime_.machine,
      tracer::Session::Host{
          Findings(runtime_.kernel_findings, true),
          [this](const evidence::Finding& finding) { conclude(finding); },
          [this](const std::string& sentence) { runtime_.reporter.report_partial(sentence); }});
}

/// The finding that a question is about may come after the print limit.
bool RunTracing::admit() { return runtime_.settings.question || next_.admit(); }

void RunTracing::report(const evidence::Finding& finding) {
  if (const auto told = session_ ? session_->with_history(finding) : finding) next_.report(*told);
}

void RunTracing::report_call(const evidence::Finding& finding) {
  if (const auto told = session_ ? session_->with_history(finding) : finding)
    runtime_.reporter.report(*told);
}

void RunTracing::conclude(const evidence::Finding& finding) {
  runtime_.reporter.set_muted(false);
  runtime_.reporter.admit();
  runtime_.reporter.report(finding);
  runtime_.reporter.write_summary(false);
  _exit(0);
}

}  // namespace casebook::simulator
