#pragma once

#include <string_view>

#include "evidence/frame.hpp"

// Under Python, the sanitizer prints the interpreter's native frames, and then the Python ones. By
// default it gives only each file's base name.
namespace casebook::evidence {

bool is_python_file(std::string_view file);

/// In site-packages or the standard library. Only a path with its folders can show that.
bool is_installed_by_python(std::string_view path);

/// CPython's own code, or what Cython or pybind11 puts between it and an extension.
bool is_python_runtime(const Frame& frame);

/// Device code in PyTorch's own tree, or in the file that CuPy or NVRTC makes up for a string.
bool is_a_packages_kernel(const Frame& frame);

bool is_python_backtrace(const Frames& frames);

/// Whether the backtrace alone shows that this frame of it is in the user's script or test.
class Script {
 public:
  explicit Script(const Frames& backtrace);

  bool holds(const Frame& frame) const;

 private:
  std::string_view file_;
};

/// Whether the frame could be in this text, by its function and its line.
bool fits_python_source(const Frame& frame, std::string_view source);

}  // namespace casebook::evidence
