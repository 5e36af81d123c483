#pragma once

#include <fmt/format.h>

#include <cstdint>
#include <string>
#include <string_view>

#include "evidence/prompt/prompt.hpp"

namespace casebook::evidence::prompt {

using inspect::Debugger;
using inspect::Direction;

/// One command being carried out.
struct Turn {
  Debugger& debugger;
  std::string_view rest;  ///< what follows the command's name, trimmed
  Direction direction = Direction::forward;
  int& values_printed;
  Reply reply;

  template <typename... Arguments>
  void say(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
    reply.text += fmt::format(format, std::forward<Arguments>(arguments)...) + '\n';
  }
};

/// Removes the first word from `text`, and returns it.
std::string_view take_word(std::string_view& text);
/// Throws InputError, which calls it `what`, unless it is a number in that range.
std::uint64_t parse_number(std::string_view text, std::string_view what, std::uint64_t least,
                           std::uint64_t most);

// moving.cpp
void next(Turn& turn);
void step(Turn& turn);
void finish(Turn& turn);
void resume(Turn& turn);
void advance(Turn& turn);
void start(Turn& turn);
void run(Turn& turn);
void go_to_step(Turn& turn);
void round(Turn& turn);

// breakpoints.cpp
void set_breakpoint(Turn& turn);
void set_temporary_breakpoint(Turn& turn);
void watch(Turn& turn);
void ignore(Turn& turn);
void delete_breakpoints(Turn& turn);
void list_breakpoints(Turn& turn);
/// "23", "blur.cu:23" or a function. With none, the current line.
inspect::Line parse_location(const Debugger& debugger, std::string_view text);

// looking.cpp
/// Removes a leading `/x`, and returns whether there was one.
bool take_hex_format(std::string_view& text);
void print(Turn& turn);
void whatis(Turn& turn);
void list_locals(Turn& turn);
void list_arguments(Turn& turn);
void backtrace(Turn& turn);
void frame(Turn& turn);
void up_or_down(Turn& turn);
void list(Turn& turn);
void origin(Turn& turn);
void why(Turn& turn);
/// The fault if there is one, the function if asked for, and the line.
std::string location_text(const Debugger& debugger, bool with_function);

// focus.cpp
void cuda(Turn& turn);
void list_threads(Turn& turn);
void list_kernels(Turn& turn);
void window(Turn& turn);
void across(Turn& turn);
void compare(Turn& turn);
void part(Turn& turn);
std::string focus_text(const Debugger& debugger);
std::string comparison_text(const Debugger& debugger);

}  // namespace casebook::evidence::prompt
