#include "evidence/prompt/prompt.hpp"

#include <algorithm>
#include <array>
#include <charconv>

#include "evidence/prompt/commands.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace casebook::evidence::prompt {
namespace {

struct Command {
  std::string_view name;
  std::string_view alias;
  std::string_view arguments;
  std::string_view help;  ///< with none, the line before covers it
  void (*perform)(Turn&);
  Direction direction = Direction::forward;
};

void help(Turn& turn);
void echo(Turn& turn) {
  // cuda-gdb's needs its newline spelt out.
  turn.say("{}", turn.rest.substr(0, turn.rest.size() - (turn.rest.ends_with("\\n") ? 2 : 0)));
}
void quit(Turn& turn) { turn.reply.quits = true; }

constexpr Direction back = Direction::backward;
constexpr std::string_view first_of_our_own = "reverse-next";
constexpr std::array commands = std::to_array<Command>({
    {"next", "n", "[N]", "Go to the next line, over calls", next},
    {"step", "s", "[N]", "Go to the next line, into calls", step},
    {"finish", "fin", "", "Go on until this function returns", finish},
    {"continue", "c", "", "Go on to a breakpoint, a fault or the end", resume},
    {"advance", "", "LINE", "Go on to that line", advance},
    {"until", "u", "", "", advance},
    {"run", "r", "", "Begin again, and continue", run},
    {"start", "", "", "Go to the kernel's first line", start},
    {"break", "b", "LINE [if EXPR]", "Stop there; also at FILE:LINE or a function", set_breakpoint},
    {"tbreak", "", "LINE", "Stop there once", set_temporary_breakpoint},
    {"watch", "", "EXPR", "Stop where it changes", watch},
    {"ignore", "", "NUMBER COUNT", "Pass a breakpoint so many times", ignore},
    {"delete", "d", "[NUMBER]", "Delete a breakpoint, or all", delete_breakpoints},
    {"info breakpoints", "i b", "", "List them", list_breakpoints},
    {"print", "p", "[/x] EXPR[@N]", "Show a value, as in p row[i].x or p row[0]@8", print},
    {"whatis", "", "EXPR", "Show its type", whatis},
    {"ptype", "", "", "", whatis},
    {"info locals", "", "", "Show the function's variables", list_locals},
    {"info args", "", "", "Show its parameters", list_arguments},
    {"backtrace", "bt", "", "Show the calls that led here", backtrace},
    {"where", "", "", "", backtrace},
    {"frame", "f", "[N]", "Look at one of them; up and down do too", frame},
    {"up", "", "", "", up_or_down},
    {"down", "", "", "", up_or_down, back},
    {"list", "l", "[LINE]", "Show the source", list},
    {"cuda", "", "block X,Y,Z thread X,Y,Z", "Change the focus; also warp, lane, grid", cuda},
    {"info cuda threads", "", "", "Show which threads take this step", list_threads},
    {"info cuda kernels", "", "", "List the launches", list_kernels},
    {"echo", "", "TEXT", "Print it, as in a script", echo},
    {"quit", "q", "", "Leave", quit},
    {"exit", "", "", "", quit},
    {"help", "h", "", "", help},
    {first_of_our_own, "rn", "[N]", "Go back a line, over calls", next, back},
    {"reverse-step", "rs", "[N]", "Go back a line, into calls", step, back},
    {"reverse-finish", "", "", "Go back to this function's call", finish, back},
    {"reverse-continue", "rc", "", "Go back to a breakpoint, or to the start", resume, back},
    {"reverse-advance", "", "LINE", "Go back to that line", advance, back},
    {"record goto", "", "N", "Go to that step", go_to_step},
    {"round", "", "N [LINE]", "Go to that round of this loop, or of the one at LINE", round},
    {"across", "", "[/x] EXPR", "Show it in every thread of the block", across},
    {"compare", "", "[thread X] [block X]", "Compare with that thread, or a healthy one", compare},
    {"part", "", "", "Go to where their paths first part", part},
    {"origin", "", "EXPR", "Go to the line that last set or wrote it", origin},
    {"why", "", "[EXPR]", "Tell its whole story, or that of a test's wrong output", why},
    {"window", "", "N", "Record that part of a long run", window},
});

void help(Turn& turn) {
  turn.say("As in cuda-gdb:");
  for (const Command& command : commands) {
    if (command.name == first_of_our_own) turn.say("\nWhat a recording adds:");
    if (command.help.empty()) continue;
    const std::string alias = command.alias.empty() ? "" : fmt::format(", {}", command.alias);
    turn.say("  {:<31}{}", fmt::format("{}{} {}", command.name, alias, command.arguments),
             command.help);
  }
}

enum class Match : std::uint8_t { no, in_part, wholly };

/// Each word of a name may be cut short. On a match, `line` is left with the arguments.
Match match(std::string_view name, std::string_view& line) {
  Match result = name.empty() ? Match::no : Match::wholly;
  std::string_view rest = line;
  while (!name.empty()) {
    const std::string_view wanted = take_word(name);
    const std::string_view typed = rest.substr(0, rest.find_first_of(" \t/"));
    if (typed.empty() || !wanted.starts_with(typed)) return Match::no;
    if (typed == "i" && wanted != "i" && wanted != "info") return Match::no;  // as in cuda-gdb
    if (typed != wanted) result = Match::in_part;
    rest = trim(rest.substr(typed.size()));
  }
  line = rest;
  return result;
}

const Command& take_command(std::string_view& line) {
  std::vector<std::pair<const Command*, std::string_view>> partial;
  for (const Command& command : commands) {
    for (const std::string_view name : {command.name, command.alias}) {
      std::string_view rest = line;
      const Match found = match(name, rest);
      if (found == Match::in_part && name == command.name) partial.emplace_back(&command, rest);
      if (found != Match::wholly) continue;
      line = rest;
      return command;
    }
  }
  if (partial.size() == 1) {
    line = partial[0].second;
    return *partial[0].first;
  }
  throw InputError(fmt::format("{} command: \"{}\". Try \"help\".",
                               partial.empty() ? "Undefined" : "Ambiguous", ellipsize(line, 60)));
}

}  // namespace

std::string_view take_word(std::string_view& text) {
  const std::string_view word = text.substr(0, text.find_first_of(" \t"));
  text = trim(text.substr(word.size()));
  return word;
}

std::uint64_t parse_number(std::string_view text, std::string_view what, std::uint64_t least,
                           std::uint64_t most) {
  std::uint64_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error == std::errc{} && end == text.data() + text.size() && number >= least &&
      number <= most) {
    return number;
  }
  throw InputError(fmt::format("{} must be a number from {} to {}, and \"{}\" is not.", what, least,
                               most, ellipsize(text, 40)));
}

Index3 parse_index(std::string_view text) {
  if (text.starts_with('(') && text.ends_with(')')) text = text.substr(1, text.size() - 2);
  Index3 index{};
  for (std::uint32_t& coordinate : index) {
    const std::size_t comma = &coordinate == &index.back() ? text.npos : text.find(',');
    coordinate = static_cast<std::uint32_t>(
        parse_number(trim(text.substr(0, comma)), "Each of X,Y,Z", 0, UINT32_MAX));
    if (comma == text.npos) break;
    text.remove_prefix(comma + 1);
  }
  return index;
}

Reply Prompt::run(Debugger& debugger, std::string_view line) {
  line = trim(line);
  if (line.empty() || line.starts_with('#')) return {};
  const Command& command = take_command(line);
  Turn turn{debugger, line, command.direction, values_printed_};
  command.perform(turn);
  turn.reply.text = printable(turn.reply.text);
  return std::move(turn.reply);
}

std::string announce(const Debugger& debugger, const inspect::BlockRequest& request) {
  if (request.is_for_comparison) return comparison_text(debugger);
  return fmt::format("[Switching focus to {}]\n{}", focus_text(debugger),
                     location_text(debugger, true));
}

}  // namespace casebook::evidence::prompt
