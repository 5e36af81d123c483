#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "workshop/compile/diagnostics.hpp"
#include "workshop/compile/toolchain.hpp"

namespace casebook::workshop {

/// Whether the user's own flags say what to build for.
bool names_architecture(const Arguments& nvcc_flags);

/// Casebook builds for one old architecture. This finds what in a source file is meant for a newer
/// one, by asking nvcc, so it knows no feature by name.
struct ArchitectureProbe {
  const Toolchain& toolchain;
  std::filesystem::path folder;  ///< where nvcc runs
  std::string source_name;
  Arguments arguments;  ///< that name the source, but no architecture, phase or output
  std::function<ProcessResult(const Arguments&)> run_nvcc;

  /// Sets `needed_architecture` in those errors that a newer one does not have.
  void explain(std::vector<Diagnostic>& errors) const;

  /// A sentence on the user's code that `__CUDA_ARCH__` leaves out of our build, or that is too new
  /// for it; else empty. `dependencies` is the rule for make that nvcc wrote, or just the source's
  /// name.
  std::string left_out(std::string_view dependencies) const;
};

}  // namespace casebook::workshop
