#include "cli/command_line/command_line.hpp"

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <cstdlib>

#include "cli/command_line/groups.hpp"
#include "cli/commands.hpp"
#include "cli/complete.hpp"
#include "support/error.hpp"

namespace casebook::cli {
namespace {

/// Removes the first such word and all after it, and returns those after it.
workshop::Arguments cut_at(workshop::Arguments& words, workshop::Arguments::iterator mark) {
  workshop::Arguments rest(mark + (mark == words.end() ? 0 : 1), words.end());
  words.erase(mark, words.end());
  return rest;
}

class CommandLine {
 public:
  CommandLine() {
    app_.set_version_flag("--version", CASEBOOK_VERSION);
    app_.require_subcommand(0, 1);
    app_.footer(
        "With no command, it opens the viewer, or prints your case if there is no display.\n"
        "CASE is a name, a part of one, or a number. TARGET is a case, a pack or a log.\n"
        "Exit codes: 0 done or passed, 1 the code failed, 2 bad input, 3 could not judge.");
    add_common_options(&app_);
    add_learner_commands(group("For learners"), passed_on_);
    const CommandGroup for_evidence = group("For evidence");
    add_evidence_commands(for_evidence);
    add_capture_command(for_evidence, passed_on_);
    add_author_commands(group("For authors and trainers"));
    add_class_commands(group("For a class"));
  }

  int run(workshop::Arguments words) {
    if (!words.empty() && words[0] == "complete") {
      return run_complete(vocabulary(), cut_at(words, words.begin()));
    }
    // What follows `view` is for the viewer, and what follows `--` for the user's program.
    auto command = words.begin();
    while (command != words.end() && command->starts_with("--")) {
      const bool takes_folder =
          *command == "--workspace" || *command == "--cases" || *command == "--more-cases";
      command += takes_folder && command + 1 != words.end() ? 2 : 1;
    }
    const std::string name = command == words.end() ? "" : *command;
    const workshop::Arguments for_viewer = cut_at(words, name == "view" ? command : words.end());
    if (name == "capture" || name == "inspect") {
      passed_on_.for_program = cut_at(words, std::find(words.begin(), words.end(), "--"));
    }
    if (name == "capture") {
      // CLI11 would read -arch as four flags of one letter.
      passed_on_.for_nvcc = workshop::take_nvcc_flags(words, options_with_values(name));
    }

    try {
      app_.parse(workshop::Arguments(words.rbegin(), words.rend()));
    } catch (const CLI::ParseError& error) {
      if (error.get_exit_code() == 0) return app_.exit(error);
      const bool known = !app_.get_subcommands().empty();
      throw InputError(
          fmt::format("{}\nSee `casebook {}--help`.",
                      known || name.empty() ? error.what() : "there is no command " + name,
                      known ? name + " " : ""));
    }
    if (name == "view") run_view(for_viewer);
    return action_(Context{.json = json_, .place_flags = place_flags_});
  }

 private:
  CommandGroup group(const std::string& heading) {
    return {&app_, heading, [this](CLI::App* command, const Action& action) {
              command->callback([this, action] { action_ = action; });
              add_common_options(command);
            }};
  }

  workshop::Arguments options_with_values(const std::string& command) {
    workshop::Arguments names;
    for (const CLI::Option* option : app_.get_subcommand(command)->get_options()) {
      if (option->get_expected_min() == 0) continue;
      for (const std::string& name : option->get_lnames()) names.push_back("--" + name);
      for (const std::string& name : option->get_snames()) names.push_back("-" + name);
    }
    return names;
  }

  /// The places go through the environment, which the viewer reads too.
  void add_common_options(CLI::App* command) {
    const auto add_place = [&](const char* flag, const char* variable, const char* help) {
      const auto take = [this, flag, variable](const std::string& folder) {
        setenv(variable, folder.c_str(), 1);
        place_flags_ += fmt::format(" {} {}", flag, shell_word(folder));
      };
      add_word(command, flag, "DIR", help, take);
    };
    command->add_flag_callback(
        "--json", [this] { json_ = true; }, "Print JSON");
    add_place("--workspace", workshop::workspace_variable, "Where your copies and progress are");
    add_place("--cases", workshop::cases_variable, "Another folder of cases, or `shipped`");
    add_place("--more-cases", workshop::more_cases_variable, "A folder of cases to add to those");
  }

  Vocabulary vocabulary() const {
    std::vector<const CLI::App*> commands = app_.get_subcommands({});
    commands.push_back(&app_);
    Vocabulary words;
    for (const CLI::App* command : commands) {
      auto& options = words[command == &app_ ? "" : command->get_name()];
      for (const CLI::Option* option : command->get_options()) {
        options[option->get_name()] =
            option->get_expected_min() == 0 ? "" : option->get_type_name();
      }
    }
    return words;
  }

  CLI::App app_{"Casebook: find the root cause of real CUDA bugs.", "casebook"};
  Action action_ = run_home;
  bool json_ = false;
  std::string place_flags_;
  PassedOn passed_on_;
};

}  // namespace

int run_command_line(std::vector<std::string> words) { return CommandLine().run(std::move(words)); }

}  // namespace casebook::cli
