#include <CLI/CLI.hpp>
#include <memory>

#include "cli/class.hpp"
#include "cli/command_line/groups.hpp"
#include "cli/command_line/options.hpp"

namespace casebook::cli {
namespace {

void add_join_command(const CommandGroup& group) {
  const auto options = std::make_shared<JoinOptions>();
  CLI::App* join = group.add("join", "Share your progress and your files with a trainer",
                             [options](const Context& now) { return run_join(now, *options); });
  CLI::Option* folder = add_path(join, "DIR", options->folder, "The folder that the class shares");
  add_path(join, "--name", options->name, "By default, your account's")
      ->type_name("NAME")
      ->needs(folder);
  join->add_flag("--leave", options->leave, "Stop sharing, and remove what was shared");
}

void add_hand_in_command(const CommandGroup& group) {
  const auto options = std::make_shared<HandInOptions>();
  CLI::App* hand_in =
      group.add("hand-in", "Write your work as one zip, for `grade`",
                [options](const Context& now) { return run_hand_in(now, *options); });
  add_path(hand_in, "-o,--output", options->output, "By default, your name and .zip");
  hand_in->add_flag("--force", options->force, "Replace any file that is there");
}

void add_room_command(const CommandGroup& group) {
  const auto options = std::make_shared<ClassOptions>();
  CLI::App* room = group.add("class", "See who is stuck, and what the room has tried",
                             [options](const Context& now) { return run_class(now, *options); });
  add_path(room, "DIR", options->folder, "The folder that the class shares")->required();
  room->add_flag("--watch", options->watch, "Keep it up to date, until Ctrl-C");
  room->add_option("--case", options->case_name, "Just that case, with no names, for a projector")
      ->type_name("CASE");
  room->add_flag("--review", options->review,
                 "Also say which line is the cause, and why fixes fail");
  room->add_flag("--view", options->view, "In a window, which keeps up to date");
}

}  // namespace

void add_class_commands(const CommandGroup& group) {
  add_join_command(group);
  add_hand_in_command(group);
  add_room_command(group);
}

}  // namespace casebook::cli
