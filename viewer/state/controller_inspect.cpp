#include "support/error.hpp"
#include "support/text.hpp"
#include "viewer/state/controller.hpp"
#include "viewer/state/trial_form.hpp"

// The part of the Controller that joins the Inspector to the workbench.
namespace casebook::viewer {

void Controller::inspect_program(const InspectedProgram& program) {
  if (content().exercise() == nullptr) return;
  if (program != content().recordings.program || !content().recordings.last) {
    workbench_.record(program, {}, Workbench::Consent::not_asked);
  }
  go_to(navigation_, Page::inspect);
  update_inspector();
}

void Controller::ask_for(const inspect::BlockRequest& block, Workbench::Consent consent) {
  workbench_.record(InspectedProgram(content().recordings.program), block, consent);
}

bool Controller::perform_on_inspect(const Request& request) {
  const Recordings& recordings = content().recordings;
  const bool leads_there =
      request.action == Action::inspect_test || request.action == Action::inspect_run;
  if (!leads_there && navigation_.page != Page::inspect) return false;

  if (request.action == Action::inspect_test) {
    inspect_program({.is_own_copy = true, .test = request.text});
    if (request.number != 0)
      ask_for({.question = evidence::facts::Question{.wrong_output = true}},
              Workbench::Consent::not_asked);
  } else if (request.action == Action::inspect_run) {
    inspect_program({.is_own_copy = content().started(),
                     .arguments = edited_arguments(navigation_, content())});
  } else if (request.action == Action::inspect_copy) {
    inspect_program({.is_own_copy = request.number != 0});
  } else if (request.action == Action::toggle_version) {
    inspect_program({.is_own_copy = content().started() && !recordings.program.is_own_copy});
  } else if (request.action == Action::consent_to_run) {
    ask_for(recordings.awaiting_consent.value_or(inspect::BlockRequest{}),
            Workbench::Consent::given);
  } else {
    return inspector_.debugger() != nullptr && perform_on_thread(request);
  }
  return true;
}

bool Controller::perform_on_thread(const Request& request) {
  const auto begin_typing = [&](const std::string& start) {
    navigation_.typing =
        Typing::of({Action::debug_typed, 0, start}, inspect::Expression::most_characters);
  };
  if (request.action == Action::type_command) {
    begin_typing(request.text);
  } else if (request.action == Action::edit) {
    const inspect::Line line = inspector_.view().line;
    const auto& files = inspector_.debugger()->playback().files;
    edit(line.file < files.size() ? files[line.file].name : "", line.number);
  } else if (request.action == Action::copy && request.text.empty()) {
    copy(inspector_.text());
  } else if (Inspector::takes(request.action)) {
    // An empty line closes the command line; after any other, the next can be typed at once.
    if (request.action == Action::debug_typed && !request.text.empty()) begin_typing("");
    const Inspector::Outcome outcome = inspector_.handle(request);
    if (!outcome.message.empty()) say(outcome.message);
    if (outcome.wanted) ask_for(*outcome.wanted, Workbench::Consent::not_asked);
  } else {
    return false;
  }
  return true;
}

void Controller::update_inspector() {
  const std::optional<Document>& document = content().document;
  if (!document) return;
  if (document->is_program && navigation_.page != Page::inspect) go_to(navigation_, Page::inspect);
  const Recordings& recordings = content().recordings;
  if (navigation_.page == Page::inspect && !recordings.is_asked_for) {
    ask_for({}, Workbench::Consent::not_asked);
  }
  inspector_.tell_answers(document->is_program || document->walkthrough.cause.has_value());
  if (!recordings.last) return inspector_.forget_recording();
  if (std::exchange(recording_count_, recordings.count) == recordings.count) return;
  try {
    inspector_.receive(*recordings.last);
  } catch (const InputError& error) {
    say(error.what());
  }
}

}  // namespace casebook::viewer
