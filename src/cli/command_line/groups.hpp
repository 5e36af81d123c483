#pragma once

#include <functional>
#include <string>

#include "cli/command_line/options.hpp"
#include "cli/shared/context.hpp"

namespace casebook::cli {

/// What a command does once its options are read. It owns them, and returns the exit code.
using Action = std::function<int(const Context&)>;

/// The commands under one heading of `--help`, in the order in which they are added.
struct CommandGroup {
  CLI::App* program;
  std::string heading;
  /// Gives a new command the options that all have, and makes it choose its action.
  std::function<void(CLI::App*, const Action&)> enrol;

  CLI::App* add(const std::string& name, const std::string& description,
                const Action& action) const;
  /// For a command whose only argument is one word. Returns the option of that word.
  CLI::Option* add_with_word(const std::string& name, const std::string& description,
                             int (*run)(const Context&, const std::string&), const char* word_name,
                             const char* word_help) const;
};

/// Words that CLI11 must not see. They are taken out after the commands are added, and before
/// an action runs.
struct PassedOn {
  workshop::Arguments for_program;  ///< those after `--`
  workshop::Arguments for_nvcc;
};

void add_learner_commands(const CommandGroup& group, const PassedOn& passed_on);
void add_evidence_commands(const CommandGroup& group);
void add_capture_command(const CommandGroup& group, const PassedOn& passed_on);
void add_author_commands(const CommandGroup& group);
void add_class_commands(const CommandGroup& group);

}  // namespace casebook::cli
