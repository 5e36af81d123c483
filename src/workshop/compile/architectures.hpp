#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "workshop/compile/diagnostics.hpp"
#include "workshop/compile/target.hpp"
#include "workshop/compile/toolchain.hpp"

namespace casebook::workshop {

/// Code of the user's that our build leaves out, or that is too new for it.
struct ArchitectureGap {
  std::string sentence;
  /// The architecture for which `__CUDA_ARCH__` lets it in. None: it is in our build, and too new.
  std::optional<int> guarded_for;
};

/// Finds what in a source file is meant for a newer architecture than the build's. It asks nvcc, so
/// it knows no feature by name.
struct ArchitectureProbe {
  const Toolchain& toolchain;
  BuildTarget target;
  std::filesystem::path folder;  ///< where nvcc runs
  std::string source_name;
  Arguments arguments;  ///< that name the source, but no architecture, phase or output
  std::function<ProcessResult(const Arguments&)> run_nvcc;
  std::vector<std::string> own_files;  ///< as `read_diagnostics` takes them

  /// Sets `needed_architecture` in those errors that a newer one does not have.
  void explain(std::vector<Diagnostic>& errors) const;

  /// One for each architecture that has code which the one before it lacks. `files_read` has the
  /// source and its headers, as nvcc names them.
  std::vector<ArchitectureGap> gaps(const std::vector<std::string>& files_read) const;
};

}  // namespace casebook::workshop
