#include "workshop/system/editor.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <initializer_list>
#include <iomanip>
#include <sstream>
#include <thread>

#include "support/error.hpp"
#include "support/files.hpp"
#include "support/text.hpp"
#include "workshop/system/environment.hpp"
#include "workshop/system/folders.hpp"
#include "workshop/system/process.hpp"

namespace casebook::workshop {
namespace {

bool is_one_of(const std::string& program, std::initializer_list<std::string_view> names) {
  return std::count(names.begin(), names.end(), std::filesystem::path(program).filename()) != 0;
}

/// The variables may hold flags, as in `code --wait`.
Arguments chosen_editor() {
  for (const char* variable : {"VISUAL", "EDITOR"}) {
    std::istringstream text(environment_variable(variable));
    Arguments words;
    for (std::string word; text >> std::quoted(word);) words.push_back(word);
    if (!words.empty() && find_program(words[0])) return words;
  }
  for (const char* name : {"code", "codium", "subl", "zed", "kate", "gedit", "xdg-open"}) {
    if (find_program(name)) return {name};
  }
  return {};
}

/// The words that run a command in a new terminal window.
Arguments terminal_prefix() {
  if (find_program("gnome-terminal")) return {"gnome-terminal", "--"};
  for (const char* name : {"x-terminal-emulator", "konsole", "alacritty", "kitty", "xterm"}) {
    if (find_program(name)) return {name, "-e"};
  }
  throw EnvironmentError("your editor needs a terminal, and none was found: open the file in one");
}

/// A terminal does not pass on how its program ended, so a shell in it notes a failure in a file.
Arguments in_terminal(const Arguments& command, const std::filesystem::path& failure_note) {
  Arguments whole = terminal_prefix();
  append(whole, {"/bin/sh", "-c", R"("$@" || echo $? >"$0")", failure_note.string()});
  append(whole, command);
  return whole;
}

[[noreturn]] void report_failure(const std::string& program, const ProcessResult& result) {
  std::string_view output = trim(result.output);
  const std::string said = ellipsize(take_line(output), 200);
  throw EnvironmentError(fmt::format("{} {}{}{}. Set VISUAL to an editor that works here", program,
                                     result.describe_ending(), said.empty() ? "" : ": ", said));
}

void start_and_watch(const Arguments& command, bool needs_terminal, const std::stop_token& stop) {
  constexpr std::chrono::milliseconds pause{50};
  constexpr int pauses = 60;
  const TemporaryFolder scratch;
  const std::filesystem::path note = std::filesystem::absolute(scratch.path() / "failure");
  const Arguments started = needs_terminal ? in_terminal(command, note) : command;
  std::future<ProcessResult> ending = start_detached(started);
  for (int count = 0; count < pauses && !stop.stop_requested(); ++count) {
    std::this_thread::sleep_for(pause);
    if (const std::string code = is_present(note) ? read_file(note) : ""; !code.empty()) {
      report_failure("Your editor " + command[0], {.code = std::stoi(code)});
    }
    if (!ending.valid() || ending.wait_for(0 * pause) != std::future_status::ready) continue;
    if (const ProcessResult result = ending.get(); !result.succeeded()) {
      report_failure((needs_terminal ? "The terminal " : "Your editor ") + started[0], result);
    }
    // Some terminals hand their window to a server, and leave.
    if (!needs_terminal) return;
  }
}

}  // namespace

void open_in_editor(const std::filesystem::path& file, int line, const std::stop_token& stop) {
  const std::string path = std::filesystem::absolute(file).string();
  Arguments command = chosen_editor();
  if (command.empty()) {
    throw EnvironmentError(fmt::format("found no editor: set VISUAL, or open {} yourself", path));
  }
  const std::string editor = command[0];
  const bool needs_terminal =
      is_one_of(editor, {"vi", "vim", "nvim", "nano", "pico", "micro", "hx", "kak", "joe"});

  if (is_one_of(editor, {"code", "codium", "cursor"})) {
    command.insert(command.end(), {"--goto", fmt::format("{}:{}", path, line)});
  } else if (is_one_of(editor, {"subl", "zed", "kate"})) {
    command.push_back(fmt::format("{}:{}", path, line));
  } else if (needs_terminal || is_one_of(editor, {"gvim", "emacs", "emacsclient", "gedit"})) {
    command.insert(command.end(), {fmt::format("+{}", line), path});
  } else {
    command.push_back(path);
  }
  start_and_watch(command, needs_terminal, stop);
}

}  // namespace casebook::workshop
