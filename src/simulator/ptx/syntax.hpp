#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "simulator/ptx/state_space.hpp"
#include "simulator/ptx/type.hpp"

// Only a target that links casebook_ptx itself has this definition.
#ifndef CASEBOOK_SEES_PTX_SYNTAX
#error "PTX syntax is for the parser and the machine. Ask a decoded Instruction what it does."
#endif

// PTX as written. Every string_view points into the module's text, which must outlive it.
namespace casebook::ptx {

/// A number, a name, or a name plus a number.
struct Term {
  enum class Number : std::uint8_t { integer, binary32, binary64 };

  std::string_view name;
  std::uint64_t bits = 0;
  Number number = Number::integer;
  bool negated = false;  ///< !%p
};

struct Operand {
  /// a    [a+4]    {a, b}    a|b    (a, b)
  enum class Shape : std::uint8_t { scalar, address, vector, pair, list };

  Shape shape = Shape::scalar;
  std::vector<Term> terms;
};

/// One `.loc` directive.
struct Location {
  int file = 0;
  int line = 0;
  int column = 0;
  std::string_view function_label;  ///< of the inlined function's name, in Module::strings
  int inlined_at = -1;              ///< the caller's index in Body::locations
};

struct Instruction {
  std::string_view mnemonic;  ///< "mul.wide.s32"
  std::optional<Term> guard;
  std::vector<Operand> operands;
  std::uint32_t scope = 0;
  int location = -1;
  bool is_readable = true;  ///< false if its operands have a form that the parser lacks
};

struct InitialValue {
  Term term;
  /// `0xFF00(name)` stores one byte of an address; this is that mask, or 0.
  std::uint64_t byte_mask = 0;
};

/// Whether other files see a name, when they are linked. A strong definition beats a weak one.
enum class Binding : std::uint8_t { local, weak, strong };

struct Variable {
  std::string_view name;
  StateSpace space = StateSpace::global;
  Type type;  ///< of 0 bytes if it is one that the simulator lacks, such as .texref
  std::uint64_t size = 0;
  std::uint64_t alignment = 1;
  std::uint32_t numbered = 0;  ///< %r<5> declares %r0 to %r4
  bool is_extern = false;
  bool is_managed = false;
  std::vector<InitialValue> initial;
  std::uint32_t scope = 0;
  Binding binding = Binding::local;
};

struct Label {
  std::string_view name;
  std::uint32_t instruction = 0;
  std::uint32_t scope = 0;
  std::vector<std::string_view> targets;  ///< of a .branchtargets list
};

struct Body {
  /// Each pair of braces is a scope. Scope 0 is the function; a parent precedes its children.
  std::vector<std::uint32_t> scope_parents;
  std::vector<Variable> variables;
  std::vector<Label> labels;
  std::vector<Location> locations;
  std::vector<Instruction> instructions;
  /// The text of instructions that were put in the place of others.
  std::vector<std::shared_ptr<const std::string>> written_out;
};

struct Function {
  std::string_view name;
  bool is_kernel = false;
  std::vector<Variable> results;
  std::vector<Variable> parameters;
  std::optional<std::uint64_t> max_threads;  ///< from __launch_bounds__
  std::string_view body;                     ///< unparsed; empty for a declaration
  Binding binding = Binding::local;
};

struct Module {
  int target = 0;         ///< 75 for sm_75
  bool is_debug = false;  ///< built with -G
  std::vector<Variable> variables;
  std::vector<Function> functions;
  std::map<int, std::string> files;
  std::map<std::string_view, std::string> strings;
  std::map<std::string_view, std::string_view> sections;  ///< the others, unparsed
};

}  // namespace casebook::ptx
