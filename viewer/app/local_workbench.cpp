#include "viewer/app/local_workbench.hpp"

#include <algorithm>

#include "evidence/pack/layout.hpp"
#include "support/error.hpp"
#include "support/text.hpp"
#include "viewer/app/loading.hpp"
#include "viewer/app/trials.hpp"
#include "workshop/class/attempt_deed.hpp"
#include "workshop/class/membership.hpp"
#include "workshop/course/causes.hpp"
#include "workshop/course/kernels.hpp"
#include "workshop/judge/check.hpp"
#include "workshop/judge/feedback.hpp"
#include "workshop/learner/module_record.hpp"
#include "workshop/system/editor.hpp"
#include "workshop/system/folders.hpp"

namespace casebook::viewer {
namespace {

namespace fs = std::filesystem;

bool is_standard_input(const workshop::Target& target) { return target.path == "-"; }

/// A log, or a pack's folder with those inside it.
std::vector<fs::path> evidence_paths(const workshop::Target& target) {
  constexpr std::size_t most_folders = 64;
  const fs::path root =
      target.path.filename() == "pack.json" ? fs::absolute(target.path).parent_path() : target.path;
  std::vector<fs::path> paths{root};
  std::error_code error;
  for (fs::recursive_directory_iterator entry(root, error), end;
       !error && entry != end && paths.size() < most_folders; entry.increment(error)) {
    if (fs::is_directory(entry->symlink_status(error))) paths.push_back(entry->path());
  }
  return paths;
}

}  // namespace

LocalWorkbench::LocalWorkbench(workshop::Installation installation, WorkbenchOptions options)
    : installation_(std::move(installation)),
      options_(std::move(options)),
      workspace_(installation_.workspace_folder()),
      catalogue_(workshop::Catalogue::read(installation_.cases, installation_.more_cases)) {}

void LocalWorkbench::open(const std::string& target) {
  std::string name = target;
  if (name.empty()) {
    const bool is_newcomer = workspace_.progress().current.empty();
    name = is_newcomer && catalogue_.named(catalogue_.showcase) != nullptr
               ? catalogue_.showcase
               : workspace_.current(catalogue_).name;
  }
  const workshop::Target resolved = workshop::resolve_target(name, catalogue_);
  loader_.cancel();
  content_.loading = printable_line(resolved.exercise != nullptr ? resolved.exercise->title : name);
  load(resolved, true);
}

void LocalWorkbench::rethrow_first_failure() const {
  if (first_failure_) std::rethrow_exception(first_failure_);
}

void LocalWorkbench::post(const std::stop_token& stop, Inbox::Message message) {
  inbox_.post(stop, std::move(message));
}

void LocalWorkbench::load(const workshop::Target& target, bool is_new) {
  workshop::SubjectOptions options = options_.subject;
  options.review |= revealed_for_now_ && !is_new;
  if (!is_new) options.run = chosen_run_;
  // --tool is for the target that came with it.
  if (opened_count_ > (is_new ? 0 : 1)) options.tool.reset();
  const std::size_t hints = is_new ? 0 : hints_for_now_;
  loader_.submit([this, target, is_new, options, hints](const std::stop_token& stop) {
    try {
      post(stop,
           [this, course = load_course(catalogue_, workspace_)] { content_.course = course; });
      Document document = load_document(target, catalogue_, workspace_, options, hints);
      if (document.exercise) {
        document.exercise->parameters = settings_of(*target.exercise, options_.backend);
      }
      post(stop, [this, target, is_new, document = std::move(document)]() mutable {
        adopt(target, std::move(document), is_new);
      });
    } catch (const std::exception& error) {
      post(stop,
           [this, is_new, reason = printable(error.what()), failure = std::current_exception()] {
             content_.load_error = reason;
             if (is_new) content_.loading.clear();
             if (opened_count_ == 0) first_failure_ = failure;
           });
    }
  });
}

void LocalWorkbench::adopt(const workshop::Target& target, Document document, bool is_new) {
  content_.document = std::move(document);
  content_.load_error.clear();
  // A change to a pack's notes must not cost the reviewer their place in Inspect.
  const auto folder = evidence::pack_folder(target.path);
  const std::string stamp = folder ? workshop::file_stamp(*folder / evidence::manifest_file) : "";
  const bool has_same_runs = std::exchange(evidence_stamp_, stamp) == stamp && folder;
  if (is_new) {
    checker_.cancel();
    forget_trial();
    chosen_run_.reset();
    evidence_watcher_.reset();
    attempt_watcher_.reset();
    content_.attempt.reset();
    content_.claim.reset();
    content_.checking.clear();
    content_.loading.clear();
    revealed_for_now_ = false;
    hints_for_now_ = 0;
    target_ = target;
    ++opened_count_;
    recording_desk_.forget_all();
  } else if (target.exercise == nullptr && !has_same_runs) {
    recording_desk_.forget_program();
  }
  try {
    watch();
  } catch (const EnvironmentError& error) {
    content_.load_error = printable(error.what());
  }
}

void LocalWorkbench::reload() {
  if (content_.loading.empty() && !is_standard_input(target_)) load(target_, false);
}

void LocalWorkbench::watch() {
  if (!evidence_watcher_ && !is_standard_input(target_)) {
    std::vector<fs::path> paths = evidence_paths(target_);
    if (target_.exercise != nullptr) paths.push_back(workspace_.progress_file());
    evidence_watcher_.emplace(paths, [this] { inbox_.post([this] { reload(); }); });
  }
  if (!attempt_watcher_ && content_.started()) {
    attempt_watcher_.emplace(users_files(*target_.exercise, workspace_.file_of(*target_.exercise)),
                             [this, exercise = target_.exercise] {
                               inbox_.post([this, exercise] {
                                 if (exercise != target_.exercise) return;
                                 if (content_.recordings.program.is_own_copy)
                                   recording_desk_.forget_program();
                                 check();
                               });
                             });
  }
}

void LocalWorkbench::share() {
  sharer_.submit([this](const std::stop_token&) {
    inbox_.post([this, trouble = share_with_class(workspace_, catalogue_)] {
      if (trouble && trouble != sharing_trouble_) content_.troubles.push_back(printable(*trouble));
      sharing_trouble_ = trouble;
    });
  });
}

void LocalWorkbench::show_run(std::size_t index) {
  chosen_run_ = index;
  reload();
}

void LocalWorkbench::save_notes(const evidence::Manuscript& seen, const evidence::NotesEdit& edit) {
  const auto folder = evidence::pack_folder(target_.path);
  if (!folder || !content_.document || !content_.document->manuscript) return;
  content_.document->manuscript->notes = evidence::save_notes(*folder, seen, edit);
  // A reading that is under way may hold the notes as they were.
  if (content_.loading.empty()) loader_.cancel();
  reload();
}

void LocalWorkbench::run_trial(const evidence::TrialPlan& plan) {
  if (target_.exercise == nullptr) return;
  runner_.cancel();
  content_.running = "Starting...";
  runner_.submit([this, plan, &exercise = *target_.exercise](const std::stop_token& stop) {
    const auto report = [&](const std::string& step) {
      post(stop, [this, step] { content_.running = "Now " + printable_line(step) + "..."; });
    };
    post(stop, [this, trial = viewer::run_trial(installation_, workspace_, exercise, plan,
                                                {options_.backend, stop, report})]() mutable {
      content_.trial = std::move(trial);
      content_.running.clear();
    });
  });
}

void LocalWorkbench::forget_trial() {
  runner_.cancel();
  content_.trial.reset();
  content_.running.clear();
}

void LocalWorkbench::start() {
  if (target_.exercise == nullptr) return;
  workspace_.start(*target_.exercise);
  share();
  reload();
  installation_.chosen_cases.remember_in(workspace_.folder());
}

void LocalWorkbench::edit(const std::string& name, int line) {
  if (target_.exercise == nullptr) return;
  start();
  editor_.cancel();
  fs::path file = workspace_.file_of(*target_.exercise);
  if (std::ranges::count(target_.exercise->build.editable, name) != 0) file.replace_filename(name);
  editor_.submit([this, file, line](const std::stop_token& stop) {
    try {
      workshop::open_in_editor(file, line, stop);
    } catch (const std::exception& error) {
      post(stop, [this, reason = printable(error.what())] { content_.troubles.push_back(reason); });
    }
  });
}

void LocalWorkbench::name_cause(const std::string& file, int line, const std::string& because) {
  if (target_.exercise == nullptr) return;
  const evidence::CauseClaim claim = workshop::judge_claim(*target_.exercise, line, because, file);
  content_.claim = claim;
  // Last, so that the answer shows even where this cannot be recorded.
  workspace_.record_claim(*target_.exercise, claim);
  share();
  reload();
}

void LocalWorkbench::take_hint() {
  const Exercise* exercise = content_.exercise();
  if (exercise == nullptr) return;
  try {
    workspace_.take_hint(*target_.exercise, static_cast<int>(exercise->hints_available));
    share();
  } catch (const EnvironmentError&) {
    hints_for_now_ = exercise->hints.size() + 1;
  }
  reload();
}

void LocalWorkbench::reveal(Reveal how) {
  if (target_.exercise == nullptr || target_.exercise->is_exam) return;
  revealed_for_now_ = true;
  reload();
  // Last, so that the pages open even where this cannot be recorded.
  if (how != Reveal::for_good) return;
  workspace_.reveal(*target_.exercise);
  share();
}

void LocalWorkbench::check() {
  if (target_.exercise == nullptr) return;
  checker_.cancel();
  content_.checking = "Checking...";
  checker_.submit([this, &exercise = *target_.exercise](const std::stop_token& stop) {
    const auto report = [&](const std::string& step) {
      post(stop, [this, step] { content_.checking = "Checking: " + printable_line(step) + "..."; });
    };
    Attempt attempt;
    try {
      const workshop::Progress before = workspace_.progress();
      const workshop::CheckResult result = workshop::check(
          installation_, exercise, workspace_.file_of(exercise), {options_.backend, stop, report});
      attempt = describe_attempt(exercise, result);
      note_in_journal(workspace_.folder(), attempt_deed(exercise, result));
      if (attempt.verdict == evidence::Verdict::pass && workspace_.mark_solved(exercise, before)) {
        attempt.completed_module =
            module_completed_by(exercise, catalogue_, before, workspace_.progress());
      }
      share();
    } catch (const std::exception& error) {
      attempt = {.reason = printable(error.what())};
    }
    post(stop, [this, attempt = std::move(attempt)]() mutable {
      content_.attempt = std::move(attempt);
      content_.checking.clear();
      reload();  // for the progress, and the learner's version on the Fix page
    });
  });
}

}  // namespace casebook::viewer
