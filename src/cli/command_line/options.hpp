#pragma once

#include <functional>
#include <string>
#include <vector>

#include "cli/shared/gate_flags.hpp"
#include "cli/shared/job.hpp"

namespace CLI {  // NOLINT(readability-identifier-naming): CLI11's
class App;
class Option;
}  // namespace CLI

// The forms of option that several commands have. What they fill must outlive the command.
namespace casebook::cli {

using TakeWord = std::function<void(const std::string&)>;

/// `type` is what `--help` calls the word.
CLI::Option* add_word(CLI::App* command, const char* name, const char* type, const char* help,
                      const TakeWord& take);
void add_choice(CLI::App* command, const char* name, const char* help,
                const std::vector<std::string>& choices, const TakeWord& take);
CLI::Option* add_positive(CLI::App* command, const char* name, const char* help,
                          const std::function<void(int)>& take);

template <typename Number>
CLI::Option* add_number(CLI::App* command, const char* name, Number& value, const char* help) {
  return add_positive(command, name, help, [&value](int number) { value = number; });
}

template <typename Path>
CLI::Option* add_path(CLI::App* command, const char* name, Path& path, const char* help) {
  return add_word(command, name, "PATH", help, [&path](const std::string& text) { path = text; });
}

void add_run_options(CLI::App* command, RunFlags& flags);
void add_gate_options(CLI::App* command, GateFlags& flags);
void add_suppressions(CLI::App* command, GateFlags& flags);

}  // namespace casebook::cli
