#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <set>
#include <string>
#include <utility>

#include "evidence/pages/blocks.hpp"
#include "viewer/state/appearance.hpp"
#include "viewer/state/inspector.hpp"
#include "viewer/state/navigation.hpp"
#include "viewer/state/workbench.hpp"

namespace casebook::viewer {

/// The viewer without its window: requests go in, and the state to draw comes out.
class Controller {
 public:
  using Time = std::chrono::steady_clock::time_point;

  Controller(Workbench& workbench, Appearance appearance, Page first_page,
             std::function<Time()> now = std::chrono::steady_clock::now);

  /// What goes wrong is told in the toast, not thrown.
  void handle(const Request& request);
  /// Takes in what the workbench has finished.
  void update();

  const Content& content() const { return workbench_.content(); }
  /// Composed once, and again only after a request or a result.
  const evidence::ComposedPage& page();
  Navigation& navigation() { return navigation_; }
  Inspector& inspector() { return inspector_; }
  const Appearance& appearance() const { return appearance_; }
  std::string window_title() const;

  /// A short message, until it expires.
  const std::string& toast() const { return toast_; }
  std::optional<double> seconds_until_toast_expires() const;

  std::optional<std::string> take_copied_text() { return std::exchange(copied_, std::nullopt); }
  bool quit_requested() const { return quit_; }

 private:
  void perform(const Request& request);
  /// Returns false if the request is not about Inspect.
  bool perform_on_inspect(const Request& request);
  bool perform_on_thread(const Request& request);
  void ask_for(const inspect::BlockRequest& block, Workbench::Consent consent);
  void inspect_program(const InspectedProgram& program);
  void update_inspector();
  /// Each returns false if the request is not about a pack's notes.
  bool perform_writing(const Request& request);
  bool perform_on_draft(Draft& draft, const Request& request);
  bool pick_line(const Request& request);
  void write(evidence::NotesEdit::Kind kind);
  evidence::Notes::Step step_in_sight();
  void save(const evidence::Manuscript& seen, const evidence::NotesEdit& edit);
  void save_draft(Draft& draft);
  void start_and_show_attempt();
  void edit(const std::string& file, int line);
  void open_due_lesson();
  void note_lesson_left(const std::string& name);
  void begin_opened();
  void hold_back_the_origin();
  void step_case(int direction);
  void show_run(const Request& request);
  void run_trial();
  void type(const Request& request);
  void copy(const std::string& text);
  void say(const std::string& text);

  Workbench& workbench_;
  std::function<Time()> now_;
  Appearance appearance_;
  Navigation navigation_;
  std::optional<evidence::ComposedPage> page_;
  int opened_count_ = 0;
  Inspector inspector_;
  int recording_count_ = 0;
  std::set<std::string> lessons_left_;  ///< in this window, also where that cannot be recorded
  std::string toast_;
  Time toast_expiry_;
  std::optional<std::string> copied_;
  bool quit_ = false;
};

}  // namespace casebook::viewer
