#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "simulator/machine/function.hpp"
#include "simulator/recorder/lines.hpp"

// What to record at each instruction of a function, worked out once from its debug information.
namespace casebook::simulator::recorder {

/// Where an instruction is, as the user sees it.
struct Place {
  Id body = none;  ///< none in a library's function, which is part of the line that called it
  Line line;
  Id scope = none;
};

/// The function itself, which comes first, or a call that is inlined in it.
struct Body {
  std::string function;
  bool is_shown = false;  ///< the user's own, or the kernel
  Line heading;
  Id scope = none;
  Id outer = none;  ///< the body that it is inlined in, shown or not
  Place call_site;  ///< in that one
  Place caller;     ///< the same with libraries folded
  std::uint32_t begin = 0;
  std::uint32_t end = 0;
  std::vector<Id> homes;

  bool holds(std::uint32_t position) const { return begin <= position && position < end; }
};

/// Where a variable of each thread's own is kept.
struct Home {
  struct Constant {
    std::optional<std::uint32_t> from;  ///< none if it holds throughout
    std::uint64_t bits = 0;
  };

  Id variable = none;
  Id body = none;
  std::uint32_t size = 0;
  bool is_parameter = false;
  Line declared;
  std::uint32_t scope_begin = 0;
  /// Each assignment has a register of its own, and further ones carry values round loops.
  std::vector<Operand> registers;
  std::vector<Constant> constants;
  std::optional<std::uint32_t> in_frame;  ///< from Activation::locals
  std::optional<std::uint32_t> in_kernel_parameters;
  std::optional<Operand> given;  ///< the register that holds it as its inlined body begins
};

struct InstructionPlan {
  Place place;
  bool is_silent = false;   ///< the compiler's own, which is no reason for a step
  bool ends_round = false;  ///< it jumps back in a loop that is all on one line
  std::vector<Id> enters;   ///< shown inlined bodies that begin here, the outermost first
  std::vector<std::pair<Id, Operand>> sets;  ///< homes, and the destinations with their values
  std::vector<std::pair<Id, std::uint64_t>> sets_constants;
  std::uint32_t weight = 0;  ///< about the bytes that it adds to a recording, at most
};

struct FunctionPlan {
  std::vector<Body> bodies;
  std::vector<Home> homes;
  std::vector<Id> homes_in_frame;
  std::vector<InstructionPlan> instructions;
  bool has_debug_info = false;
};

}  // namespace casebook::simulator::recorder
