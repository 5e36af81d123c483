#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "workshop/compile/toolchain.hpp"
#include "workshop/course/case.hpp"

// How someone with a GPU builds and runs a case with NVIDIA's own tools.
namespace casebook::workshop {

/// What the sanitizer needs, beyond the tool's name, to show the case's fault.
Arguments sanitizer_flags_for(const Case& exercise, evidence::Tool tool);

struct HandBuild {
  std::filesystem::path kernel;
  std::filesystem::path harness;  ///< its folder
  Arguments architecture_flags;   ///< none: for any GPU that can run a case
  bool debug = false;
  bool is_test = false;  ///< else it is the repro
};

/// One line for a shell, which builds ./repro or ./test in the current folder.
std::string nvcc_command(const Case& exercise, const HandBuild& build, const Toolchain& toolchain);

/// Likewise, one that runs the program, given with its arguments.
std::string tool_command(const Case& exercise, evidence::Tool tool, const Arguments& program);

/// For a folder with the learner's broken.cu and copies of the case's other files.
std::string makefile_for(const Case& exercise);

/// Those headers of the harness that the repro's files include, at any depth.
std::vector<std::filesystem::path> harness_headers_for(const Case& exercise,
                                                       const std::filesystem::path& harness);

}  // namespace casebook::workshop
