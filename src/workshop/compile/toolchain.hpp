#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "workshop/system/process.hpp"

namespace casebook::workshop {

/// Names the nvcc to use, whatever the PATH holds.
inline constexpr const char* nvcc_variable = "CASEBOOK_NVCC";

/// That of its own conda environment, else on the PATH, else where this build found it, else in the
/// toolkit's usual folder.
std::optional<std::filesystem::path> find_nvcc();

/// nvcc, and what it needs to build a case.
struct Toolchain {
  std::filesystem::path nvcc;
  std::string version;  ///< "13.0.88"
  Arguments host_compiler_flags;
  /// Empty where the compiler will find them by itself.
  std::filesystem::path gtest_headers;
  std::filesystem::path gtest_libraries;
  /// Differs once any of these, or the host compiler, has changed.
  std::string identity;

  /// Throws EnvironmentError, with the way to get it, if there is no nvcc of CUDA 12 or later.
  static Toolchain find();

  /// Those that it can build for, in order: 75, 80, 86, ...
  std::vector<int> architectures() const;
};

}  // namespace casebook::workshop
