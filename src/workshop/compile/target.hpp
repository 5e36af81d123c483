#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "workshop/compile/toolchain.hpp"

namespace casebook::workshop {

/// What device code is built for.
struct BuildTarget {
  int architecture = 0;  ///< of the PTX: `__CUDA_ARCH__` is ten times this
  std::string variant;   ///< the "a" of sm_90a
  int machine_code = 0;  ///< the architecture that ptxas compiles for; 0: the PTX is the program
  /// Neither the user nor a real GPU chose it, so code that it leaves out is a gap in the run.
  bool stands_for_newer = true;

  /// "sm_90" for a GPU's own; else that of the PTX, as in "compute_80".
  std::string name() const;
  Arguments flags() const;
};

/// Reads sm_80, compute_80, 80 or 8.0, or sm_90a. None for anything else.
std::optional<BuildTarget> target_named(std::string_view word);

/// What will run the program.
struct Processor {
  std::string name;  ///< "NVIDIA H100"
  int architecture = 0;
  bool is_simulator = true;
  bool is_known_to_nvcc = true;  ///< else it is newer, and its driver compiles the PTX
};

/// Of those asked for, the newest that the processor runs; with none, the processor's own. The
/// simulator also takes PTX that is newer than it, and refuses the instructions that it lacks.
/// Throws InputError, which names what it cannot honour.
BuildTarget choose_target(const std::vector<std::string>& asked, const Processor& processor,
                          const Toolchain& toolchain);

/// The same PTX on every processor that is new enough, so that all judge the same code.
BuildTarget portable_target(int architecture, const Processor& processor);

}  // namespace casebook::workshop
