#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "evidence/frame.hpp"
#include "simulator/machine/bank_bytes.hpp"
#include "simulator/machine/instruction.hpp"

namespace casebook::ptx {
struct Body;
struct Function;
}  // namespace casebook::ptx

namespace casebook::simulator {

class Module;
struct Function;
struct MatrixProduct;

/// A C++ name as its source has it. Other names are returned as they are.
std::string demangle(std::string_view symbol);

/// A parameter's place among a launch's parameters, or in a call's parameter area.
struct ParameterSlot {
  std::uint32_t offset = 0;
  std::uint32_t size = 0;
  ptx::Type type;  ///< as declared; a struct is an array of bytes
};

/// A call instruction's arguments and results, as slots in the caller's parameter area.
struct Call {
  Function* callee = nullptr;  ///< null for a call through a pointer or to a built-in
  std::string_view builtin;    ///< as in "malloc"; else empty
  std::vector<ParameterSlot> arguments;
  std::vector<ParameterSlot> results;
};

/// Its instructions have consecutive ranks, of which its head has the first.
struct Loop {
  std::uint32_t first_rank = 0;
  std::uint32_t last_rank = 0;

  bool holds(std::uint32_t rank) const { return first_rank <= rank && rank <= last_rank; }
};

/// An instruction whose handler also reports a round of a loop.
struct RoundEnd {
  const Instruction* at = nullptr;
  const Loop* loop = nullptr;
  Handler own_handler = nullptr;
};

/// A kernel or a device function. The members from `body` on are filled at its first use.
struct Function {
  Module* module = nullptr;
  const ptx::Function* syntax = nullptr;  ///< opaque outside the machine, as `body` is
  std::string_view symbol;                ///< mangled
  bool is_kernel = false;
  std::optional<std::uint64_t> max_threads;  ///< from __launch_bounds__
  std::uint64_t address = 0;
  std::vector<ParameterSlot> parameters;
  std::vector<ParameterSlot> results;
  std::uint32_t signature_bytes = 0;

  std::shared_ptr<const ptx::Body> body;
  std::vector<Instruction> code;
  std::vector<Call> calls;
  std::vector<std::vector<std::uint32_t>> branch_tables;
  std::vector<std::vector<Operand>> long_operand_lists;
  std::vector<std::shared_ptr<const MatrixProduct>> matrix_products;
  std::vector<Loop> loops;  ///< outer ones first
  std::vector<RoundEnd> round_ends;
  std::vector<std::uint32_t>
      shared_slots;                ///< of the shared variables that it names, in that order
  std::vector<std::string> lacks;  ///< what its unsupported instructions need
  BankBytes constants;
  /// A register that no instruction writes: each call finds its Activation::local_base there.
  Operand frame_base;
  std::uint32_t register_bytes = 0;
  std::uint32_t local_bytes = 0;
  std::uint32_t parameter_area_bytes = 0;
  // Each is worked out at its first use: see stack_use.hpp.
  mutable std::optional<std::uint32_t> gpu_frame_bytes;
  mutable std::optional<std::uint64_t> least_stack_bytes;
  std::optional<std::uint64_t> static_shared_bytes;  ///< see Module::static_shared_bytes

  /// Demangled: "void scale<float>(float*, int)".
  std::string name() const;
  /// The instruction's source line and the inlined calls around it. The line can be 0.
  evidence::Frames frames_at(const Instruction& instruction) const;
  /// Where its definition starts. The line is 0 if the PTX does not say.
  evidence::Frame heading() const;
  /// `instruction` is one of its calls.
  const Call& call_at(const Instruction& instruction) const { return calls[instruction.detail]; }
};

}  // namespace casebook::simulator
