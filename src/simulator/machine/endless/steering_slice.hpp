#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "simulator/machine/function.hpp"

namespace casebook::simulator {

/// A register, and which of its bits steer: an `unsigned char` counts on in a wider one.
struct SteeringRegister {
  Operand operand;
  std::uint64_t bits = 0;
};

/// What decides where a stretch of a run goes and which addresses it touches. The rest, such as a
/// sum that a loop only adds to, can change for ever without ending the loop.
class SteeringSlice {
 public:
  /// The instruction has run, or its guard was tested.
  void note(const Instruction& instruction, const Function& function) {
    is_stale_ |= executed_.try_emplace(&instruction, &function).second;
  }
  /// What that store or atomic writes is read back, and steers.
  void add_writer(const Instruction& instruction) {
    is_stale_ |= writers_.insert(&instruction).second;
  }
  /// Brings the answers below up to date. Returns whether there was anything new.
  bool update();

  const std::unordered_map<const Instruction*, const Function*>& executed() const {
    return executed_;
  }
  std::span<const SteeringRegister> registers_of(const Function& function) const;
  /// Whether its result steers.
  bool includes(const Instruction& instruction) const { return included_.contains(&instruction); }
  bool includes_carry() const { return includes_carry_; }
  bool includes_parameters() const { return includes_parameters_; }
  bool includes_clock() const { return includes_clock_; }
  bool includes_memory() const { return includes_memory_; }

 private:
  void include(const Instruction& instruction);

  std::unordered_map<const Instruction*, const Function*> executed_;
  std::unordered_set<const Instruction*> writers_;
  bool is_stale_ = false;
  std::unordered_set<const Instruction*> included_;
  std::map<const Function*, std::vector<SteeringRegister>> registers_;
  bool includes_carry_ = false;
  bool includes_parameters_ = false;
  bool includes_clock_ = false;
  bool includes_memory_ = false;
};

}  // namespace casebook::simulator
