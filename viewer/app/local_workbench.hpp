#pragma once

#include <exception>
#include <optional>
#include <string>

#include "viewer/app/inbox.hpp"
#include "viewer/app/recording_desk.hpp"
#include "viewer/app/worker.hpp"
#include "viewer/state/workbench.hpp"
#include "workshop/learner/subject.hpp"
#include "workshop/system/file_watcher.hpp"
#include "workshop/system/installation.hpp"

namespace casebook::viewer {

struct WorkbenchOptions {
  workshop::SubjectOptions subject;
  std::optional<evidence::Backend> backend;  ///< for checks; none: whichever works
};

/// Keeps the content up to date with the files, and carries out the steps of an exercise. Reading
/// and checking happen on other threads, and take effect when the inbox is delivered.
class LocalWorkbench final : public Workbench {
 public:
  LocalWorkbench(workshop::Installation installation, WorkbenchOptions options);

  Inbox& inbox() { return inbox_; }
  /// Throws what kept the first target from opening, if something did.
  void rethrow_first_failure() const;

  const Content& content() const override { return content_; }
  bool deliver() override { return inbox_.deliver(); }
  void open(const std::string& target) override;
  int opened_count() const override { return opened_count_; }
  void forget_load_error() override { content_.load_error.clear(); }
  void record(const InspectedProgram& program, const evidence::inspect::BlockRequest& request,
              Consent consent) override {
    recording_desk_.record(target_, program, request, consent);
  }
  void show_run(std::size_t index) override;
  void save_notes(const evidence::Manuscript& seen, const evidence::NotesEdit& edit) override;
  void start() override;
  void mark_lesson_read(const std::string& name) override { workspace_.mark_lesson_read(name); }
  void edit(const std::string& file, int line) override;
  void name_cause(const std::string& file, int line, const std::string& because) override;
  void take_hint() override;
  void check() override;
  void run_trial(const evidence::TrialPlan& plan) override;
  void forget_trial() override;
  void reveal(Reveal how) override;

 private:
  void load(const workshop::Target& target, bool is_new);
  void adopt(const workshop::Target& target, Document document, bool is_new);
  void reload();
  void watch();
  /// Tells the learner's class, if they are in one, off the window's thread. Any thread may call
  /// it.
  void share();
  /// Posts a job's message, which is dropped if the job has been cancelled by then.
  void post(const std::stop_token& stop, Inbox::Message message);

  const workshop::Installation installation_;
  const WorkbenchOptions options_;
  const workshop::Workspace workspace_;
  const workshop::Catalogue catalogue_;

  Content content_;
  workshop::Target target_;
  int opened_count_ = 0;
  std::optional<std::size_t> chosen_run_;
  std::string evidence_stamp_;  ///< of the open pack's manifest
  bool revealed_for_now_ = false;
  std::size_t hints_for_now_ = 0;  ///< open, though a read-only workspace cannot record them
  std::exception_ptr first_failure_;
  std::optional<std::string> sharing_trouble_;  ///< so that each is told just once

  // The threads come last, so that they end before what they use goes.
  Inbox inbox_;
  Worker sharer_;
  Worker loader_;
  Worker checker_;
  Worker editor_;
  RecordingDesk recording_desk_{installation_, workspace_, inbox_, content_.recordings};
  Worker runner_;
  std::optional<workshop::FileWatcher> evidence_watcher_;
  std::optional<workshop::FileWatcher> attempt_watcher_;
};

}  // namespace casebook::viewer
