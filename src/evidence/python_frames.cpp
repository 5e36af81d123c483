#include "evidence/python_frames.hpp"

#include <algorithm>
#include <string>

#include "evidence/file_name.hpp"
#include "support/text.hpp"

namespace casebook::evidence {
namespace {

bool is_one_of(std::string_view word, std::string_view spaced_words) {
  return contains(spaced_words, " " + std::string(word) + " ");
}

/// `__init__.py`, `_ops.py`, and what starts a script for its user.
bool has_a_packages_name(std::string_view file) {
  const std::string_view name = base_name(file);
  return name.starts_with('_') ||
         is_one_of(name,
                   " runpy.py threading.py contextlib.py functools.py process.py spawn.py pdb.py "
                   "bdb.py cProfile.py ipykernel_launcher.py module.py functional.py ");
}

bool is_test_file(std::string_view file) {
  const std::string_view name = base_name(file);
  return name.starts_with("test_") || name.ends_with("_test.py");
}

bool has_folder(std::string_view file) { return base_name(file).size() != file.size(); }

}  // namespace

bool is_python_file(std::string_view file) {
  return file.ends_with(".py") || file == "<string>" || file == "<stdin>" ||
         file.starts_with("<ipython-input-");
}

bool is_installed_by_python(std::string_view path) {
  if (!has_folder(path)) return path.starts_with("<frozen ");
  const std::string slashed = slashed_path(path);
  return contains(slashed, "/site-packages/") || contains(slashed, "/dist-packages/") ||
         contains(slashed, "/lib/python3") || contains(slashed, "/lib64/python3") ||
         (contains(slashed, "/Lib/") && contains(lower_case(slashed), "python") &&
          path.ends_with(".py"));
}

bool is_python_runtime(const Frame& frame) {
  if (is_python_file(frame.file)) return false;
  const std::string_view module = base_name(frame.module);
  const std::string_view function = frame.function;
  const bool in_interpreter = module.starts_with("libpython") || module == "python" ||
                              module == "python.exe" || module.starts_with("python3") ||
                              contains(frame.file, "/conda/python-");
  // An inlined frame has no module.
  const bool named_so = function.starts_with("_Py") || function.starts_with("Py_") ||
                        function.starts_with("PyEval_") || function.starts_with("PyObject_") ||
                        function.starts_with("PyRun_") || function.starts_with("__pyx_") ||
                        function.starts_with("__Pyx_") || function.starts_with("pybind11::") ||
                        contains(frame.file, "/pybind11/");
  return in_interpreter || named_so || base_name(frame.file).starts_with("pycore_");
}

bool is_a_packages_kernel(const Frame& frame) {
  return contains(slashed_path(frame.file), "/aten/src/") ||
         contains(frame.function, "at::native::") || frame.file.ends_with(".cubin.cu") ||
         base_name(frame.file) == "default_program";
}

bool is_python_backtrace(const Frames& frames) {
  // A Triton kernel's device frames are in Python files too, but those have no module.
  return std::ranges::any_of(frames, [](const Frame& f) { return is_python_file(f.file); }) &&
         std::ranges::any_of(frames, [](const Frame& frame) {
           return !frame.module.empty() || frame.function == "<module>";
         });
}

Script::Script(const Frames& backtrace) {
  int best = 0;
  for (const Frame& frame : backtrace) {
    if (!is_python_file(frame.file) || is_installed_by_python(frame.file) ||
        has_a_packages_name(frame.file)) {
      continue;
    }
    // A test is called by its runner's files. Of equals, the outermost started it all.
    const int claim = is_test_file(frame.file) ? 3 : frame.function == "<module>" ? 2 : 1;
    if (claim < best) continue;
    best = claim;
    file_ = frame.file;
  }
}

bool Script::holds(const Frame& frame) const {
  if (!is_python_file(frame.file) || is_installed_by_python(frame.file)) return false;
  return frame.file == file_ || has_folder(frame.file);
}

bool fits_python_source(const Frame& frame, std::string_view source) {
  const std::string_view function =
      std::string_view(frame.function).substr(frame.function.rfind('.') + 1);
  const std::string heading = "def " + std::string(function) + "(";
  // `<module>` and `<lambda>` have no heading, so only a name of its own vouches for the file.
  bool is_defined = function.starts_with('<') && !has_a_packages_name(frame.file);
  for (int line = 1; line <= frame.line; ++line) {
    if (source.empty()) return false;
    is_defined |= contains(take_line(source), heading);
  }
  return is_defined;
}

}  // namespace casebook::evidence
