#include "cli/command_line/options.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <CLI/CLI.hpp>
#include <cstdlib>

#include "cli/shared/context.hpp"

namespace casebook::cli {

CLI::Option* add_word(CLI::App* command, const char* name, const char* type, const char* help,
                      const TakeWord& take) {
  return command->add_option_function<std::string>(name, take, help)->type_name(type);
}

void add_choice(CLI::App* command, const char* name, const char* help,
                const std::vector<std::string>& choices, const TakeWord& take) {
  command->add_option(name)
      ->description(help)
      ->check(CLI::IsMember(choices).description(""))
      ->each(take)
      ->take_all()
      ->type_name(fmt::format("{}", fmt::join(choices, "|")));
}

CLI::Option* add_positive(CLI::App* command, const char* name, const char* help,
                          const std::function<void(int)>& take) {
  return command->add_option_function<int>(name, take, help)
      ->check(CLI::Range(1, 1'000'000).description(""))
      ->type_name("N");
}

void add_run_options(CLI::App* command, RunFlags& flags) {
  add_choice(command, "--on", "Where to run; auto takes the GPU if it works",
             {"auto", "gpu", "cpu"}, [&flags](const std::string& word) {
               flags.backend = evidence::from_name<evidence::Backend>(word);
               setenv(workshop::backend_variable, word.c_str(), 1);  // `auto` is a choice too.
             });
  add_number(command, "--timeout", flags.timeout_seconds, "Seconds that each run may take");
  add_number(command, "--memory-limit", flags.memory_mib, "MiB that each run may hold");
}

void add_gate_options(CLI::App* command, GateFlags& flags) {
  command->add_option("--fail-on", flags.fail_on, "Exit 1 on these, as in race,leak or any,-leak")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->type_name("KINDS|any");
  add_suppressions(command, flags);
}

void add_suppressions(CLI::App* command, GateFlags& flags) {
  add_path(command, "--suppressions", flags.suppressions,
           "Leave out the findings that this XML of Compute Sanitizer's matches");
}

}  // namespace casebook::cli
