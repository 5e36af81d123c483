#pragma once

#include <cstdint>
#include <memory>
#include <unordered_map>
#include <vector>

#include "simulator/checks/undefined/shadow_memory.hpp"
#include "simulator/machine/warp.hpp"

namespace casebook::simulator::undefined {

/// A shared variable, or the local variables of a call.
struct ObjectShadow {
  ShadowMemory memory;
  /// The widest member that it is known to have, in bytes.
  std::uint64_t reach = 1;
  /// The last instruction that defined some of it.
  const Function* writer_function = nullptr;
  const Instruction* writer = nullptr;
};

/// The shadow of one activation.
class CallShadow {
 public:
  /// Null if the operand is defined in all of the lanes.
  const WarpShadow* find(Operand operand, LaneMask lanes) const {
    if (operand.bank != Operand::Bank::registers || number_of(operand) >= registers_.size())
      return nullptr;
    const WarpShadow* shadow = registers_[number_of(operand)].get();
    return shadow != nullptr && (shadow->lanes & lanes) != 0 ? shadow : nullptr;
  }
  /// Only for `lanes`.
  void assign(Operand destination, LaneMask lanes, const WarpShadow& value);
  void define(Operand destination, LaneMask lanes);
  /// The lanes leave the call.
  void define_all(LaneMask lanes);
  bool has_undefined_registers() const { return !undefined_.empty(); }

  // Each is made at its first use.
  ObjectShadow& locals();
  ShadowMemory& parameters();

 private:
  friend class WarpCalls;

  static std::size_t number_of(Operand operand) { return operand.offset / (4 * warp_size); }

  const Function* function_ = nullptr;  ///< null until it stands for a call
  std::uint64_t serial_ = 0;
  std::vector<std::unique_ptr<WarpShadow>> registers_;
  std::vector<WarpShadow*> undefined_;  ///< those with any such lane
  bool has_locals_ = false;
  bool has_parameters_ = false;
  ObjectShadow locals_;
  ShadowMemory parameters_;
};

/// The shadows of a warp's calls.
class WarpCalls {
 public:
  /// The warp starts again.
  void clear();
  CallShadow& of(const Activation& activation) {
    if (&activation != recent_activation_ || recent_->serial_ != activation.serial)
      look_up(activation);
    return *recent_;
  }
  /// The lanes return from the activation.
  void pass_results(const Activation& activation, LaneMask lanes);
  /// Whether an instruction can do anything with an undefined value.
  bool needs_following() const;

  /// Set once an undefined value is in a parameter area. Until then none has a shadow.
  bool passes_undefined = false;

 private:
  void look_up(const Activation& activation);

  std::unordered_map<const Activation*, CallShadow> calls_;
  const Activation* recent_activation_ = nullptr;
  CallShadow* recent_ = nullptr;
};

}  // namespace casebook::simulator::undefined
