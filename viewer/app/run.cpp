#include "viewer/app/run.hpp"

#include <cstdio>

#include "support/error.hpp"
#include "support/files.hpp"
#include "viewer/app/local_workbench.hpp"
#include "viewer/app/room_window.hpp"
#include "viewer/app/transcript_file.hpp"
#include "viewer/app/wake_connection.hpp"
#include "viewer/screen/view.hpp"
#include "workshop/system/environment.hpp"

namespace casebook::viewer {
namespace {

using namespace std::chrono_literals;

std::filesystem::path settings_file() {
  std::filesystem::path folder = workshop::environment_variable("XDG_CONFIG_HOME");
  if (folder.empty())
    folder = std::filesystem::path(workshop::environment_variable("HOME")) / ".config";
  return folder / "casebook" / "viewer.conf";
}

Appearance first_appearance(const Options& options) {
  Appearance appearance;
  try {
    // A screenshot looks the same whoever takes it.
    if (!options.screenshot) appearance = from_settings(read_file(settings_file()));
  } catch (const InputError&) {
    // Nothing has been remembered yet.
  }
  appearance.theme = options.theme.value_or(appearance.theme);
  appearance.zoom = options.zoom.value_or(appearance.zoom);
  appearance.presenting = options.present;
  return appearance;
}

/// Waits until the first target is open, or until nothing has happened for `patience`.
void await_target(LocalWorkbench& workbench, Controller& controller,
                  std::chrono::milliseconds patience) {
  const Content& content = workbench.content();
  while ((!content.loading.empty() || !content.recordings.progress.empty()) &&
         workbench.inbox().wait_for(patience)) {
    controller.update();
  }
  workbench.rethrow_first_failure();
}

void write_screenshot(Controller& controller, const Options& options,
                      const std::filesystem::path& file) {
  if (is_locked(controller.navigation().page, controller.content())) {
    std::fputs(
        "casebook: this page would spoil an unsolved case, so the image shows its gate. "
        "Add --review to see the page.\n",
        stderr);
  }
  controller.navigation().overlay = Overlay::none;  // It is of the page, and not of a lesson.
  View view(controller, options.size.value_or(screenshot_size), Window::Visibility::hidden);
  if (options.transcript) view.transcribe();
  view.lay_out();
  write_file(file, encode_png(view.window().capture()));
  if (options.transcript) write_transcript(*options.transcript, view.transcript());
}

void show_window(LocalWorkbench& workbench, Controller& controller, const Options& options) {
  View view(controller, options.size, Window::Visibility::shown);
  if (options.transcript) view.transcribe();
  const WakeConnection connection(workbench.inbox());
  while (!view.window().close_requested()) {
    controller.update();
    workbench.rethrow_first_failure();
    view.lay_out();
    if (controller.quit_requested()) return;
    view.window().present();
    if (options.transcript) write_transcript(*options.transcript, view.transcript());
    view.handle(view.window().wait(controller.seconds_until_toast_expires()));
  }
}

}  // namespace

void run_viewer(const Options& options) {
  if (options.class_folder) {
    return show_room(*options.class_folder, options, first_appearance(options));
  }
  LocalWorkbench workbench(workshop::Installation::locate(),
                           {{options.review, options.source_root, options.tool}, options.backend});
  const Appearance at_start = first_appearance(options);
  Controller controller(workbench, at_start,
                        options.inspect ? Page::inspect : static_cast<Page>(options.page - 1));
  workbench.open(options.target);

  // A bad target is refused with no window flashing up, and a huge one is read behind the window.
  // A pipe may never end, and a thread that reads it could not be stopped.
  const auto patience = options.screenshot || options.target == "-" ? 24h : 400ms;
  await_target(workbench, controller, patience);
  if (options.inspect && workbench.content().recordings.awaiting_consent) {
    controller.handle({Action::consent_to_run});
    if (options.screenshot) await_target(workbench, controller, patience);
  }
  if (options.screenshot) return write_screenshot(controller, options, *options.screenshot);

  show_window(workbench, controller, options);
  // The window's own close button cannot be refused.
  if (const auto& draft = controller.navigation().draft; draft && draft->is_changed()) {
    std::fprintf(stderr, "casebook: this was not saved. %s:\n%s\n", draft->heading.c_str(),
                 draft->edit.text.c_str());
  }
  const std::string settings = to_settings(controller.appearance());
  if (settings == to_settings(at_start)) return;
  try {
    write_file(settings_file(), settings);
  } catch (const EnvironmentError& error) {
    std::fprintf(stderr, "casebook: the theme and zoom were not remembered: %s\n", error.what());
  }
}

}  // namespace casebook::viewer
