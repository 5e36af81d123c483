#include <CLI/CLI.hpp>
#include <memory>

#include "cli/command_line/groups.hpp"
#include "cli/command_line/options.hpp"
#include "cli/commands.hpp"
#include "evidence/prompt/prompt.hpp"

namespace casebook::cli {
namespace {

void add_simulator_options(CLI::App* command, CaptureOptions& options) {
  workshop::CaptureOptions& settings = options.settings;
  add_choice(command, "--schedule", "The simulator's order of threads; both, for a file or a case",
             {"lockstep", "hostile", "both"}, [&](const std::string& word) {
               using enum evidence::Schedule;
               settings.schedules = {word == "hostile" ? hostile : lockstep};
               if (word == "both") settings.schedules.push_back(hostile);
             });
  const auto add_index = [&](const char* flag, std::optional<evidence::Index3>& index,
                             const char* help) {
    const auto take = [&index](const std::string& text) {
      index = evidence::prompt::parse_index(text);
    };
    return add_word(command, flag, "X,Y,Z", help, take);
  };
  command->add_flag("--floats", settings.floats,
                    "Report a NaN or an infinity that a kernel makes and stores");
  CLI::Option* why = command->add_option("--why", options.why, "Tell how that line got its value")
                         ->type_name("[FILE:]LINE");
  command
      ->add_flag("!--no-trace", settings.traces, "Do not run a failing program again for its story")
      ->excludes(why);
  CLI::Option* kernel =
      command->add_option("--kernel", options.kernel, "Simulate just one block of this kernel");
  kernel->needs(add_index("--block", options.block, "That block, or the one for --why"));
  add_index("--thread", options.thread, "The thread for --why")->needs(why);
}

}  // namespace

void add_capture_command(const CommandGroup& group, const PassedOn& passed_on) {
  const auto options = std::make_shared<CaptureOptions>();
  workshop::CaptureOptions& settings = options->settings;
  const auto run = [options, &passed_on](const Context& now) {
    options->settings.arguments = passed_on.for_program;
    workshop::append(options->nvcc_flags, passed_on.for_nvcc);
    return run_capture(now, *options);
  };
  CLI::App* command = group.add("capture", "Run CUDA code under the checks, and write a pack", run);
  command->footer(
      "casebook capture FILE... [-I DIR] [-D NAME[=VALUE]] [-rdc] -o PACK [-- ARGS]\n"
      "casebook capture -o PACK -- PROGRAM ARGS\n"
      "casebook capture CASE\n"
      "nvcc's usual flags may stand as they are: -arch, -gencode, -std, -O, -G, -L, -l, "
      "-Xcompiler.");
  command->add_option("TARGET", options->targets, "A program's source files, or a case");
  command->add_option("--arch", options->architecture, "As in sm_80; by default, the device's")
      ->type_name("ARCH");
  add_path(command, "-o,--output", options->output, "The pack to write");
  CLI::Option* force = command->add_flag("--force", options->force, "Replace a pack that is there");
  command->add_flag("--after", options->after, "Add this run of the fixed code to that pack")
      ->excludes(force);
  add_run_options(command, options->run);
  std::vector<std::string> tools = {"all"};
  for (const evidence::Tool tool : workshop::sanitizer_tools) tools.emplace_back(name_of(tool));
  add_choice(command, "--tool", "On a GPU; by default, all four in turn", tools,
             [&](const std::string& word) {
               for (const evidence::Tool tool : workshop::sanitizer_tools) {
                 if (word == "all" || word == name_of(tool)) settings.tools.push_back(tool);
               }
             });
  CLI::Option* leaks = command->add_flag("--leak-check", settings.leak_check,
                                         "Have memcheck report a program's leaks");
  command
      ->add_flag("--no-leak-check", settings.no_leak_check,
                 "Report no leaks, also on the simulator or of source files")
      ->excludes(leaks);
  add_gate_options(command, options->gate);
  command
      ->add_option("--sanitizer-flag", settings.sanitizer_flags,
                   "As in --sanitizer-flag=--padding=32")
      ->allow_extra_args(false);
  command->add_option("--nvcc-flag", options->nvcc_flags, "Any other, as in --nvcc-flag=-ftz=true")
      ->allow_extra_args(false);
  add_number(command, "--print-limit", settings.print_limit, "Records to keep from each run");
  add_path(command, "--source-root", settings.source_root, "Where the program's source is");
  add_simulator_options(command, *options);
}

}  // namespace casebook::cli
