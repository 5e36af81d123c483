#include "cli/command_line/groups.hpp"

#include <CLI/CLI.hpp>
#include <memory>

namespace casebook::cli {

CLI::App* CommandGroup::add(const std::string& name, const std::string& description,
                            const Action& action) const {
  CLI::App* command = program->add_subcommand(name, description)->group(heading)->footer("");
  enrol(command, action);
  return command;
}

CLI::Option* CommandGroup::add_with_word(const std::string& name, const std::string& description,
                                         int (*run)(const Context&, const std::string&),
                                         const char* word_name, const char* word_help) const {
  const auto word = std::make_shared<std::string>();
  return add(name, description, [run, word](const Context& now) { return run(now, *word); })
      ->add_option(word_name, *word, word_help);
}

}  // namespace casebook::cli
