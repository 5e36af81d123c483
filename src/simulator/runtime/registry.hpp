#pragma once

#include <cstdint>
#include <deque>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "simulator/machine/machine.hpp"

namespace casebook::simulator {

class LogReporter;

/// The device code of one source file, or of all that were linked by -rdc. It is parsed when first
/// needed.
struct Binary {
  struct ManagedVariable {
    void** host_pointer;
    std::string name;
  };

  const void* wrapper = nullptr;
  Module* module = nullptr;
  std::vector<ManagedVariable> managed_variables;
};

struct Kernel {
  Binary* binary = nullptr;
  std::string name;          ///< in the PTX
  Function* code = nullptr;  ///< null until first used
  std::uint64_t static_shared_bytes = 0;
  std::uint64_t max_dynamic_shared_bytes = 0;
  int preferred_carveout = -1;
  bool was_launched = false;

  int max_threads() const;
  /// Static and dynamic together, by opting in.
  int max_shared_bytes() const;
};

/// What nvcc's start-up code registers: which host addresses stand for which kernels and variables.
class Registry {
 public:
  Registry(Machine& machine, LogReporter& reporter) : machine_(machine), reporter_(reporter) {}

  Binary& add_binary(const void* wrapper);
  void add_kernel(Binary& binary, const void* host_function, const char* name);
  void add_variable(Binary& binary, const void* host_variable, const char* name);

  /// These three load the binary, and throw ApiFailure or Unsupported.
  Module& load(Binary& binary);
  Kernel& kernel(const void* host_function);
  const Allocation& variable(const void* host_variable);

  /// Whether a kernel that was launched has a call to this built-in, whether or not that ran.
  bool has_launched_caller_of(std::string_view builtin) const;

  /// Starts over with every variable at its initial value.
  void reset();

 private:
  struct Variable {
    Binary* binary;
    std::string name;
  };

  Machine& machine_;
  LogReporter& reporter_;
  std::deque<Binary> binaries_;
  std::unordered_map<const void*, Kernel> kernels_;
  std::unordered_map<const void*, Variable> variables_;
};

}  // namespace casebook::simulator
