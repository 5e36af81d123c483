#pragma once

#include <exception>
#include <optional>
#include <string>

#include "viewer/app/inbox.hpp"
#include "viewer/app/worker.hpp"
#include "viewer/state/content.hpp"
#include "workshop/learner/subject.hpp"
#include "workshop/system/file_watcher.hpp"
#include "workshop/system/installation.hpp"

namespace casebook::viewer {

struct SessionOptions {
  workshop::SubjectOptions subject;
  std::optional<evidence::Backend> backend;  ///< for checks; none: whichever works
};

/// Keeps the content up to date with the files, and carries out the steps of an exercise. Reading
/// and checking happen on other threads, and take effect when the inbox is delivered.
class Session {
 public:
  Session(workshop::Installation installation, SessionOptions options);

  const Content& content() const { return content_; }
  Inbox& inbox() { return inbox_; }

  /// A case, a pack or a log; if empty, the case in hand. Throws InputError if it is none of these.
  void open(const std::string& target);
  /// Goes up each time that another target has finished opening.
  int opened_count() const { return opened_count_; }
  /// Throws what kept the first target from opening, if something did.
  void rethrow_first_failure() const;
  void forget_load_error() { content_.load_error.clear(); }

  // These do nothing unless a case is open, and throw what the workspace throws.
  void start();
  void edit(int line);
  void take_hint();
  void check();
  /// A trainer's reveal is not stored, so that the next audience meets the gate too.
  enum class Reveal : bool { for_now, for_good };
  void reveal(Reveal how);

 private:
  void load(const workshop::Target& target, bool is_new);
  void adopt(const workshop::Target& target, Document document, bool is_new);
  void reload();
  void watch();
  /// Posts a job's message, which is dropped if the job has been cancelled by then.
  void post(const std::stop_token& stop, Inbox::Message message);

  const workshop::Installation installation_;
  const SessionOptions options_;
  const workshop::Workspace workspace_;
  const workshop::Catalogue catalogue_;

  Content content_;
  workshop::Target target_;
  int opened_count_ = 0;
  bool revealed_for_now_ = false;
  std::exception_ptr first_failure_;

  // The threads come last, so that they end before what they use goes.
  Inbox inbox_;
  Worker loader_;
  Worker checker_;
  std::optional<workshop::FileWatcher> evidence_watcher_;
  std::optional<workshop::FileWatcher> attempt_watcher_;
};

}  // namespace casebook::viewer
