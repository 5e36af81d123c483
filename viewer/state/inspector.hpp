#pragma once

#include <optional>
#include <string>
#include <vector>

#include "evidence/prompt/prompt.hpp"
#include "viewer/state/content.hpp"
#include "viewer/state/inspect_view.hpp"
#include "viewer/state/navigation.hpp"

namespace casebook::viewer {

/// The Inspect page without its window. Whatever moves the focus does so by a command of the
/// prompt, which the page shows, so that clicking teaches the words too.
class Inspector {
 public:
  struct Outcome {
    std::optional<inspect::BlockRequest> wanted;
    std::string message;
  };

  /// On the Inspect page, these mean something of its own.
  static bool takes(Action action);
  /// Throws InputError for a move that cannot be made.
  Outcome handle(const Request& request);
  /// Throws InputError if it lacks the thread that was asked for; the older recording then stays.
  void receive(const Recorded& recorded);
  void forget_recording();

  /// Null until a recording with a thread in it has arrived.
  const inspect::Debugger* debugger() const { return debugger_ ? &*debugger_ : nullptr; }
  const InspectChoices& choices() const { return choices_; }
  /// Needs a debugger.
  const InspectView& view() const;
  void tell_answers(bool wanted);

  /// Of the value that was last asked about.
  const std::optional<inspect::Story>& story() const { return story_; }
  const std::string& last_command() const { return last_command_; }
  const std::vector<std::string>& console() const { return console_; }
  /// What Ctrl+C copies.
  std::string text() const;

  Scroll source_scroll{.to_selection = true};
  Scroll panel_scroll;

 private:
  Outcome run(inspect::Debugger& debugger, const std::string& command);
  Outcome run_typed(inspect::Debugger& debugger, const std::string& command);
  Outcome look(inspect::Debugger& debugger, const Request& request);
  Outcome follow_cell(inspect::Debugger& debugger, std::size_t position);
  std::optional<std::string> command_for(const Request& request) const;
  void show(Panel panel);
  void follow_focus();
  void print(std::string_view text);

  std::optional<inspect::Debugger> debugger_;
  evidence::prompt::Prompt prompt_;
  InspectChoices choices_;
  bool with_answer_ = false;
  std::optional<inspect::Story> story_;
  std::string last_command_;
  std::vector<std::string> console_;
  mutable std::optional<InspectView> view_;
};

}  // namespace casebook::viewer
