#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "simulator/machine/device_memory.hpp"
#include "simulator/machine/function.hpp"

namespace casebook::ptx {
struct InitialValue;
struct Module;
struct Variable;
}  // namespace casebook::ptx

namespace casebook::simulator {

class Machine;

struct SharedVariable {
  std::string name;
  std::uint64_t size = 0;
  std::uint64_t alignment = 0;  ///< as declared
  const ptx::Variable* syntax = nullptr;
  bool is_reserved = false;  ///< see Module::reserved_slot

  // For the kernel that was launched last: see shared_packing.hpp.
  std::uint64_t packed_offset = 0;
  std::uint32_t previous_slot = 0;  ///< of the variable before it; 0 if there is none

  /// The constants that hold its address.
  std::vector<std::pair<Function*, Operand>> mentions;

  /// How far it starts from the base of its slot, so that it is as well aligned as on a GPU.
  std::uint64_t skew() const { return packed_offset % 16; }
};

/// The kernel and all that it calls by name, decoded.
std::vector<Function*> reachable_functions(Function& kernel);

/// The PTX of one source file, with its variables in device memory. Files that are linked, as by
/// -rdc, share their exported names and their shared memory.
class Module {
 public:
  /// All that are to be linked must be made before any of them is used.
  Module(Machine& machine, std::string text, const Module* linked_with = nullptr);
  ~Module();
  Module(const Module&) = delete;
  Module& operator=(const Module&) = delete;

  /// 75 for sm_75.
  int target() const;
  /// Built with -G: nothing is unrolled or merged, and an inlined line does not name its caller.
  bool is_debug() const;
  bool is_linked_with(const Module& other) const { return linkage_ == other.linkage_; }
  /// By PTX name, here or in a linked file; null if there is none.
  Function* function(std::string_view name);
  const Allocation* variable(std::string_view name);

  /// The bytes of all its `__constant__` variables.
  std::uint64_t constant_bytes() const;
  /// The bytes of `__shared__` variables in a kernel and in what it calls by name.
  std::uint64_t static_shared_bytes(Function& kernel);
  /// Gives the variable a slot of the shared window at its first use.
  std::uint32_t shared_slot(const ptx::Variable& variable);
  /// What a GPU sets aside for cooperative groups from sm_80 on. It starts as zeros in each block,
  /// and is no part of a kernel's shared memory.
  std::uint32_t reserved_slot();
  /// Makes that constant of the function hold the slot's address, wherever a kernel puts it.
  void mention_shared(std::uint32_t slot, Function& function, Operand constant);
  /// Gives the shared variables the addresses that they have in this kernel.
  void pack_shared(Function& kernel);
  /// By slot. Slot 0 stands for dynamic shared memory.
  const std::vector<SharedVariable>& shared_variables() const { return *shared_variables_; }

  /// Puts a variable in device memory, with its initial value, at its first use.
  const Allocation& place(const ptx::Variable& variable);
  const ptx::Variable* declaration(std::string_view name) const;
  Machine& machine() const { return machine_; }
  /// Opaque outside the machine.
  const ptx::Module& syntax() const { return *syntax_; }

 private:
  struct Linkage;

  void define_names();
  void update_mentions(std::uint32_t slot);
  std::uint64_t initial_bits(const ptx::InitialValue& value, ptx::Type type);

  Machine& machine_;
  std::string text_;
  std::unique_ptr<const ptx::Module> syntax_;
  std::unordered_map<std::string_view, Function> functions_;
  std::unordered_map<std::string_view, const ptx::Variable*> declarations_;
  std::shared_ptr<Linkage> linkage_;
  std::vector<SharedVariable>* shared_variables_;  ///< the linkage's
};

}  // namespace casebook::simulator
