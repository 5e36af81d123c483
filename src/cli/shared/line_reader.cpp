#include "cli/shared/line_reader.hpp"

#include <fmt/format.h>
#include <histedit.h>
#include <pthread.h>
#include <unistd.h>

#include <array>
#include <clocale>
#include <csignal>
#include <iostream>

#include "support/error.hpp"
#include "support/text.hpp"

namespace casebook::cli {

struct LineReader::Editor {
  Editor(std::string text, std::filesystem::path file)
      : prompt(std::move(text)), history_file(std::move(file)) {
    history(past, &event, H_SETSIZE, 500);
    history(past, &event, H_SETUNIQUE, 1);
    history(past, &event, H_LOAD, history_file.c_str());
    el_set(line, EL_CLIENTDATA, this);
    el_set(line, EL_PROMPT, prompt_of);
    el_set(line, EL_EDITOR, "emacs");
    el_set(line, EL_HIST, history, past);
    el_set(line, EL_BIND, "^R", "em-inc-search-prev", nullptr);
    // As in cuda-gdb, Ctrl-C at the prompt drops the line and ends nothing.
    el_set(line, EL_SETTY, "-d", "-isig", nullptr);
    el_set(line, EL_BIND, "^C", "em-kill-line", nullptr);
  }
  ~Editor() {
    history(past, &event, H_SAVE, history_file.c_str());
    el_end(line);
    history_end(past);
  }
  Editor(const Editor&) = delete;
  Editor& operator=(const Editor&) = delete;

  static char* prompt_of(EditLine* line) {
    void* self = nullptr;
    el_get(line, EL_CLIENTDATA, &self);
    return static_cast<Editor*>(self)->prompt.data();
  }

  std::string prompt;
  std::filesystem::path history_file;
  EditLine* line = el_init("casebook", stdin, stdout, stderr);
  History* past = history_init();
  HistEvent event{};
};

LineReader::LineReader(std::string prompt, std::filesystem::path history_file) {
  if (isatty(STDIN_FILENO) == 0 || isatty(STDOUT_FILENO) == 0) return;
  std::setlocale(LC_CTYPE, "");
  editor_ = std::make_unique<Editor>(std::move(prompt), std::move(history_file));
}

LineReader::~LineReader() = default;

std::optional<std::string> LineReader::read(const std::stop_token& stop) {
  // Only a signal with a handler ends a read that is waiting.
  struct sigaction wake {};
  wake.sa_handler = [](int) {};
  sigaction(SIGUSR1, &wake, nullptr);
  const std::stop_callback interrupt(stop,
                                     [reader = pthread_self()] { pthread_kill(reader, SIGUSR1); });
  std::fflush(stdout);
  if (stop.stop_requested()) return std::nullopt;

  if (editor_) {
    int length = 0;
    const char* typed = el_gets(editor_->line, &length);
    if (typed == nullptr) return std::nullopt;
    std::string line(trim(typed));
    if (!line.empty()) history(editor_->past, &editor_->event, H_ENTER, line.c_str());
    return line;
  }
  std::array<char, longest_line + 1> buffer{};
  if (std::cin.getline(buffer.data(), buffer.size())) {
    std::string_view line(buffer.data(), std::size_t(std::cin.gcount()) - (std::cin.eof() ? 0 : 1));
    if (line.starts_with("\xEF\xBB\xBF")) line.remove_prefix(3);
    return std::string(line);
  }
  if (std::cin.eof()) return std::nullopt;
  throw InputError(fmt::format("a command may have at most {} characters", longest_line));
}

}  // namespace casebook::cli
