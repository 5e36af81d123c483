#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace casebook::workshop {

/// An error of the compiler or the linker.
struct Diagnostic {
  std::string file;  ///< empty if it has no place
  int line = 0;
  std::string message;
  int needed_architecture = 0;  ///< 80, say, if a build for sm_80 does not have this error

  bool operator==(const Diagnostic&) const = default;
};

/// Picks the errors out of what nvcc, the host compiler or the linker printed. An error inside a
/// header moves to the line of `own_files` that included or instantiated it, unless it is in one of
/// them.
std::vector<Diagnostic> read_diagnostics(std::string_view output,
                                         const std::vector<std::string>& own_files);

/// "FILE:LINE: MESSAGE"
std::string describe(const Diagnostic& error);

}  // namespace casebook::workshop
