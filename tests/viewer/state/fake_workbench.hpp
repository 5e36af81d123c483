#pragma once

#include <fmt/format.h>

#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "evidence/names.hpp"
#include "support/error.hpp"
#include "viewer/state/workbench.hpp"

namespace casebook::viewer {

/// Notes what it is asked to do, and does none of it. The test decides what finishes, and when.
class FakeWorkbench final : public Workbench {
 public:
  using Change = std::function<void(Content&)>;

  /// These take effect in the next `deliver`, as the results of real work do.
  void finish(Change change) { finished_.push_back(std::move(change)); }
  void finish_opening(Content opened) {
    finish([this, opened = std::move(opened)](Content& content) {
      content = opened;
      ++opened_count_;
    });
  }
  /// The next call throws this.
  void refuse(std::string reason) { refusal_ = std::move(reason); }
  /// Those since this was last asked, such as "edit 20".
  std::vector<std::string> take_calls() { return std::exchange(calls_, {}); }

  const Content& content() const override { return content_; }
  bool deliver() override {
    const std::vector<Change> changes = std::exchange(finished_, {});
    for (const Change& change : changes) change(content_);
    return !changes.empty();
  }
  void open(const std::string& target) override {
    note("open " + target);
    content_.loading = target;
  }
  int opened_count() const override { return opened_count_; }
  void forget_load_error() override { content_.load_error.clear(); }
  void record(const InspectedProgram& program, const evidence::inspect::BlockRequest& request,
              Consent consent) override {
    note(fmt::format("record {}{}{}{}", program.is_own_copy ? "own" : "shipped", program.test,
                     request.block ? fmt::format(" block {}", (*request.block)[0]) : "",
                     consent == Consent::given ? " with consent" : ""));
    content_.recordings.program = program;
    content_.recordings.is_asked_for = true;
  }
  void show_run(std::size_t index) override { note(fmt::format("show_run {}", index)); }
  void run_trial(const evidence::TrialPlan& plan) override {
    std::string call = fmt::format("run_trial {}{}", name_of(plan.tool), plan.debug ? " -G" : "");
    for (const evidence::Setting& setting : plan.settings) {
      call += fmt::format(" {}={}", setting.name, setting.value);
    }
    note(call);
    content_.running = "Starting...";
  }
  void forget_trial() override {
    note("forget_trial");
    content_.trial.reset();
  }
  /// Edits `notes_text`, which stands for the file.
  void save_notes(const evidence::Manuscript& seen, const evidence::NotesEdit& edit) override {
    note("save_notes");
    notes_text = edit_notes(notes_text, seen, edit);
    if (!content_.document || !content_.document->manuscript) return;
    content_.document->manuscript->notes = evidence::parse_notes(notes_text, "notes.toml");
  }
  void start() override { note("start"); }
  void mark_lesson_read(const std::string& name) override { note("mark_lesson_read " + name); }
  void edit(const std::string&, int line) override { note(fmt::format("edit {}", line)); }
  void name_cause(const std::string& file, int line, const std::string& because) override {
    note(fmt::format("name_cause {}:{} {}", file, line, because));
    content_.claim = {line, because, evidence::LineRole::related, file};
  }
  void take_hint() override { note("take_hint"); }
  void check() override {
    note("check");
    content_.checking = "Checking...";
  }
  void reveal(Reveal how) override {
    note(how == Reveal::for_good ? "reveal for_good" : "reveal for_now");
  }

  std::string notes_text;

 private:
  void note(std::string call) {
    if (!refusal_.empty()) throw EnvironmentError(std::exchange(refusal_, {}));
    calls_.push_back(std::move(call));
  }

  Content content_;
  int opened_count_ = 0;
  std::vector<Change> finished_;
  std::vector<std::string> calls_;
  std::string refusal_;
};

}  // namespace casebook::viewer
