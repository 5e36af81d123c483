#pragma once

#include <string>

#include "viewer/state/content.hpp"

namespace casebook::viewer {

/// All that the viewer asks of the world outside its window: files, threads and nvcc stand behind
/// it. No call waits for slow work. One that starts some says so in the content at once (`loading`,
/// `checking`), and its result appears in a later `deliver`.
class Workbench {
 public:
  Workbench() = default;
  virtual ~Workbench() = default;
  Workbench(const Workbench&) = delete;
  Workbench& operator=(const Workbench&) = delete;

  virtual const Content& content() const = 0;
  /// Puts what has finished into the content. Returns whether anything had.
  virtual bool deliver() = 0;

  /// A case, a pack or a log; if empty, the case in hand. Throws InputError if it is none of these.
  virtual void open(const std::string& target) = 0;
  /// Goes up each time that another target has finished opening.
  virtual int opened_count() const = 0;
  virtual void forget_load_error() = 0;
  /// Has the pages tell another run of what is open.
  virtual void show_run(std::size_t index) = 0;

  /// Does nothing unless a pack is open. Its manuscript changes at once, and its pages later.
  /// Throws as evidence::save_notes does.
  virtual void save_notes(const evidence::Manuscript& seen, const evidence::NotesEdit& edit) = 0;

  /// A case's code runs without it; a pack's or a file's only once it has been given.
  enum class Consent : bool { not_asked, given };
  virtual void record(const InspectedProgram& program,
                      const evidence::inspect::BlockRequest& request, Consent consent) = 0;

  /// Throws if that cannot be recorded.
  virtual void mark_lesson_read(const std::string& name) = 0;

  // These do nothing unless a case is open, and throw if the learner's files cannot be written.
  virtual void start() = 0;
  /// A file that is not the learner's stands for their broken.cu.
  virtual void edit(const std::string& file, int line) = 0;
  /// Its answer is `Content::claim`, at once.
  virtual void name_cause(const std::string& file, int line, const std::string& because) = 0;
  virtual void take_hint() = 0;
  virtual void check() = 0;
  virtual void run_trial(const evidence::TrialPlan& plan) = 0;
  /// Also stops one that is under way.
  virtual void forget_trial() = 0;
  /// A trainer's reveal is not stored, so that the next audience meets the gate too.
  enum class Reveal : bool { for_now, for_good };
  virtual void reveal(Reveal how) = 0;
};

}  // namespace casebook::viewer
