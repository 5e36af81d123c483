#include <fmt/format.h>

#include <condition_variable>
#include <mutex>

#include "cli/shared/attempt.hpp"
#include "cli/shared/exit_code.hpp"
#include "support/error.hpp"
#include "support/text.hpp"
#include "workshop/course/kernels.hpp"
#include "workshop/system/file_watcher.hpp"

namespace casebook::cli {
namespace {

void wait_until_stopped(const std::stop_token& stop) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any().wait(lock, stop, [] { return false; });
}

/// Checks once, and returns when that verdict is out of date, even in the middle of the check.
void watch_one_save(const Context& context, const workshop::Case& exercise,
                    const std::filesystem::path& file, const CheckOptions& options, bool follow) {
  std::stop_source outdated;
  const std::stop_callback on_interrupt(interruption(), [&] { outdated.request_stop(); });
  const workshop::FileWatcher saves(users_files(exercise, file), [&] { outdated.request_stop(); });
  const workshop::FileWatcher moves({context.workspace.progress_file()}, [&] {
    try {
      if (follow && context.workspace.progress().current != exercise.name) outdated.request_stop();
    } catch (const InputError&) {
      outdated.request_stop();  // The main thread meets the same error, and reports it.
    }
  });

  if (!context.json) {
    fmt::print("{}", Palette::for_stream(stdout).enabled ? "\x1b[H\x1b[2J" : "\n");
    std::fflush(stdout);
  }
  try {
    check_and_report(context, exercise, file, options, outdated.get_token());
  } catch (const workshop::Cancelled&) {
    return;
  } catch (const InputError& error) {
    warn(error.what());  // The file may be back in a moment.
  }
  std::fflush(stdout);
  fmt::print(stderr, "\nWatching {}{} to check again; Ctrl-C ends.\n",
             printable_line(shown_path(file)),
             exercise.build.editable.empty() ? ". Save it" : " and its headers. Save one");
  wait_until_stopped(outdated.get_token());
}

}  // namespace

int run_watch(const Context& context, const CheckOptions& options) {
  if (!context.json) offer_toolkit(context.installation);
  const std::stop_token interrupted = interruption();
  // With no case named, it moves on when the learner starts another.
  const bool follow = options.case_name.empty() && options.file.empty();
  const workshop::Case* exercise = &context.case_for(options.case_name, options.file);
  std::filesystem::path file = file_to_check(context, *exercise, options);
  // What can never give a verdict ends the command now.
  users_kernel(*exercise, file);
  const workshop::Bench ready(context.installation, job_for(options.run, nullptr));

  while (!interrupted.stop_requested()) {
    watch_one_save(context, *exercise, file, options, follow);
    if (!follow) continue;
    exercise = &context.workspace.current(context.catalogue);
    file = context.workspace.file_of(*exercise);
  }
  return exit_code::done;
}

}  // namespace casebook::cli
