#include <CLI/CLI.hpp>
#include <memory>

#include "cli/command_line/groups.hpp"
#include "cli/command_line/options.hpp"
#include "cli/commands.hpp"
#include "cli/inspect.hpp"
#include "cli/run.hpp"

namespace casebook::cli {
namespace {

CLI::App* add_checking_command(const CommandGroup& group, const char* name, const char* description,
                               int (*run)(const Context&, const CheckOptions&),
                               const std::shared_ptr<CheckOptions>& options) {
  CLI::App* command = group.add(name, description,
                                [run, options](const Context& now) { return run(now, *options); });
  command->add_option("CASE", options->case_name, "By default, the one in hand");
  add_path(command, "--file", options->file, "Judge this file in place of your copy");
  command->add_flag("--hint", options->hint, "Also tell what only the simulator knows");
  add_run_options(command, options->run);
  return command;
}

void add_check_commands(const CommandGroup& group) {
  const auto options = std::make_shared<CheckOptions>();
  CLI::App* check = add_checking_command(group, "check", "Judge your fix", run_check, options);
  add_path(check, "-o,--output", options->output, "Also save the run as a pack");
  check->add_flag("--force", options->force, "Replace that pack");
  add_checking_command(group, "watch", "Judge your fix at every save", run_watch, options);
}

void add_run_command(const CommandGroup& group) {
  const auto options = std::make_shared<RunOptions>();
  CLI::App* command = group.add("run", "Run the reported failure, at your size and under your tool",
                                [options](const Context& now) { return run_run(now, *options); });
  command->footer(
      "casebook run case06 rows=7 --tool memcheck\n"
      "It runs your copy, or before `start` the shipped kernel. On the simulator, a tool\n"
      "reports only what it would see on a GPU.");
  workshop::Experiment& experiment = options->experiment;
  command->add_option("CASE", options->words, "By default, the one in hand; then any name=value")
      ->type_name("");
  add_path(command, "--file", experiment.file, "Run this file in place of your copy");
  add_choice(command, "--tool", "By default, none",
             {"none", "memcheck", "racecheck", "initcheck", "synccheck", "all"},
             [&experiment](const std::string& word) {
               const auto tool = evidence::from_name<evidence::Tool>(word);
               const auto& all = workshop::sanitizer_tools;
               experiment.tools = tool ? std::vector{*tool} : std::vector(all.begin(), all.end());
             });
  command->add_flag("--debug", experiment.debug, "Build with -G, as for cuda-gdb");
  command->add_option("--test", experiment.test, "Run this test in place of the repro")
      ->type_name("NAME");
  add_path(command, "-o,--output", options->output, "Also save the run as a pack");
  command->add_flag("--force", options->force, "Replace that pack");
  add_run_options(command, options->run);
}

void add_hint_command(const CommandGroup& group) {
  const auto case_name = std::make_shared<std::string>();
  const auto up_to = std::make_shared<std::optional<int>>();
  CLI::App* hint = group.add("hint", "Get the next hint", [case_name, up_to](const Context& now) {
    return run_hint(now, *case_name, *up_to);
  });
  hint->add_option("CASE", *case_name, "The case");
  add_number(hint, "--up-to", *up_to, "Show so many hints, and record nothing");
}

void add_diagnose_command(const CommandGroup& group) {
  const auto options = std::make_shared<DiagnoseOptions>();
  CLI::App* diagnose =
      group.add("diagnose", "Name the line that causes the failure",
                [options](const Context& now) { return run_diagnose(now, *options); });
  diagnose->add_option("CASE", options->case_name, "By default, the one in hand");
  add_number(diagnose, "--line", options->line, "In the shipped file")->required();
  add_path(diagnose, "--file", options->file, "In a case of several; by default, broken.cu");
  diagnose->add_option("--because", options->because, "Why, in a sentence of your own");
}

void add_doctor_command(const CommandGroup& group) {
  const auto options = std::make_shared<RunFlags>();
  CLI::App* doctor = group.add("doctor", "See what works on this machine",
                               [options](const Context& now) { return run_doctor(now, *options); });
  add_run_options(doctor, *options);
}

void add_inspect_command(const CommandGroup& group, const PassedOn& passed_on) {
  const auto options = std::make_shared<InspectOptions>();
  CLI::App* command = group.add("inspect", "Step through a thread, forwards and backwards",
                                [options, &passed_on](const Context& now) {
                                  options->program_arguments = passed_on.for_program;
                                  return run_inspect(now, *options);
                                });
  command->footer(
      "casebook inspect [CASE] [name=value...]\n"
      "casebook inspect FILE.cu [-- ARGS]\n"
      "It takes cuda-gdb's commands, typed or from a pipe; `help` lists them.");
  command->add_option("TARGET", options->words, "A case and its parameters, a pack or a .cu file");
  CLI::Option* file = add_path(command, "--file", options->file, "In place of your copy");
  command->add_flag("--shipped", options->shipped, "The shipped kernel, not your copy")
      ->excludes(file);
  command->add_option("--test", options->test, "That test, not the repro")->type_name("NAME");
  command->add_flag("--why", options->why, "Only tell which store wrote the first wrong output");
  command->add_option("--kernel", options->kernel, "A part of its name")->type_name("K");
  add_number(command, "--launch", options->launch, "From 1; with --kernel, among its launches");
  command->add_option("--block", options->block, "By default, the fault's")->type_name("X,Y,Z");
  command->add_option("--thread", options->thread, "Likewise")->type_name("X,Y,Z");
  add_number(command, "--window", options->window, "That part of a long run, from 1");
  command->add_option("--nvcc-flag", options->nvcc_flags, "For a file, as in --nvcc-flag=-DN=4")
      ->allow_extra_args(false);
  add_run_options(command, options->run);
}

}  // namespace

void add_learner_commands(const CommandGroup& group, const PassedOn& passed_on) {
  group.add("list", "List the cases and your progress", run_list);
  group.add_with_word("start", "Get your own copy of a case; by default, the next one", run_start,
                      "CASE", "The case");
  group.add_with_word("lesson", "Read a module's lesson or the cheat sheet; by default, list them",
                      run_lesson, "MODULE", "A module, or cheat-sheet");
  add_run_command(group);
  add_check_commands(group);
  add_hint_command(group);
  add_diagnose_command(group);
  group
      .add_with_word("solution", "Read the answer, and open the Root Cause and Fix pages",
                     run_solution, "CASE", "The case")
      ->required();
  group
      .add_with_word("reset", "Begin a case afresh, keeping a backup of your edits", run_reset,
                     "CASE", "The case")
      ->required();
  add_doctor_command(group);
  add_inspect_command(group, passed_on);
}

}  // namespace casebook::cli
