#include "viewer/app/recording_desk.hpp"

#include "support/text.hpp"
#include "workshop/judge/inspection.hpp"

namespace casebook::viewer {

struct RecordingDesk::Program {
  workshop::Target target;
  std::filesystem::path kernel;
  InspectedProgram choice;
  std::unique_ptr<workshop::Inspection> inspection;
  std::shared_ptr<const evidence::inspect::Playback> playback;  ///< the last one

  workshop::Inspection& open() {
    if (inspection) return *inspection;
    inspection =
        target.exercise != nullptr
            ? workshop::Inspection::of_case(*target.exercise, kernel, choice.arguments, choice.test)
            : workshop::Inspection::of_path(target.path);
    return *inspection;
  }
};

void RecordingDesk::forget_program() {
  worker_.cancel();
  program_.reset();
  has_shown_program_ = false;
  recordings_ = {.program = recordings_.program, .count = recordings_.count};
}

void RecordingDesk::forget_all() {
  forget_program();
  recordings_.program = {};
  has_consent_ = false;
}

void RecordingDesk::record(const workshop::Target& target, const InspectedProgram& program,
                           const evidence::inspect::BlockRequest& request,
                           Workbench::Consent consent) {
  if (!program_ || program != recordings_.program) {
    forget_program();
    program_ = std::make_shared<Program>(Program{.target = target, .choice = program});
    if (const workshop::Case* exercise = target.exercise) {
      program_->kernel =
          program.is_own_copy ? workspace_.file_of(*exercise) : exercise->broken_file();
    }
  }
  has_consent_ |= consent == Workbench::Consent::given || target.exercise != nullptr;
  worker_.cancel();
  recordings_.program = program;
  recordings_.is_asked_for = true;
  recordings_.awaiting_consent.reset();
  recordings_.error.clear();
  recordings_.progress = "Opening the recording...";

  worker_.submit(
      [this, request, held = program_, may_run = has_consent_](const std::stop_token& stop) {
        const auto finish = [&](const Inbox::Message& change) {
          inbox_.post(stop, [this, change] {
            recordings_.progress.clear();
            change();
          });
        };
        const auto report = [&](const std::string& step) {
          inbox_.post(stop, [this, step] {
            recordings_.progress = "Recording: " + printable_line(step) + "...";
          });
        };
        try {
          if (!may_run && held->open().must_run(request)) {
            return finish([this, request] { recordings_.awaiting_consent = request; });
          }
          const workshop::JobOptions job{.stop = stop, .progress = report, .headway = report};
          Recorded recorded{.request = request};
          if (request.question) recorded.story = held->open().explain(installation_, job, request);
          if (!request.question || !held->playback)
            held->playback = held->open().play(
                installation_, job, request.question ? evidence::inspect::BlockRequest{} : request);
          recorded.playback = held->playback;
          finish([this, recorded] {
            recordings_.last = recorded;
            recordings_.last->is_new_program = !std::exchange(has_shown_program_, true);
            ++recordings_.count;
          });
        } catch (const std::exception& error) {
          finish([this, reason = printable(error.what())] { recordings_.error = reason; });
        }
      });
}

}  // namespace casebook::viewer
