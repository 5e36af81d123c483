#include "workshop/system/editor.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <initializer_list>
#include <iomanip>
#include <sstream>

#include "support/error.hpp"
#include "workshop/system/environment.hpp"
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

}  // namespace

void open_in_editor(const std::filesystem::path& file, int line) {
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
  if (needs_terminal) {
    const Arguments terminal = terminal_prefix();
    command.insert(command.begin(), terminal.begin(), terminal.end());
  }
  start_detached(command);
}

}  // namespace casebook::workshop
