#pragma once

#include <cstdint>
#include <unordered_map>
#include <vector>

#include "simulator/machine/function.hpp"

namespace casebook::simulator::tracer {

/// A guarded instruction that decides whether another one runs.
struct Control {
  const Instruction* branch = nullptr;
  bool when = false;  ///< the value of its guard that leads there
};

/// Which branches each instruction of a function depends on.
class ControlFlow {
 public:
  explicit ControlFlow(const Function& function);

  /// The nearest ones. Each has its own in turn.
  const std::vector<Control>& controls_of(const Instruction& instruction) const {
    return controls_[position_of(instruction)];
  }
  /// The instructions that write a register. With several, it joins the values of several paths.
  const std::vector<const Instruction*>& writers_of(Operand operand) const;
  /// Whether the branch is the `&&` or `||` inside a condition, rather than the whole of it.
  bool is_short_circuit(const Instruction& branch) const;

 private:
  std::size_t position_of(const Instruction& instruction) const {
    return &instruction - code_.data();
  }

  const std::vector<Instruction>& code_;
  std::vector<std::uint32_t> meeting_;  ///< where all paths from an instruction first meet
  std::vector<std::vector<Control>> controls_;
  std::unordered_map<std::uint32_t, std::vector<const Instruction*>> writers_;
};

}  // namespace casebook::simulator::tracer
