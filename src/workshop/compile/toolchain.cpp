#include "workshop/compile/toolchain.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cstdlib>

#include "support/error.hpp"
#include "support/text.hpp"
#include "workshop/system/environment.hpp"
#include "workshop/system/folders.hpp"

namespace casebook::workshop {
namespace {

namespace fs = std::filesystem;

std::string ask_nvcc(const fs::path& nvcc, const std::string& question) {
  return run_process({.arguments = {nvcc, question}, .timeout = std::chrono::seconds(60)}).output;
}

/// From "Cuda compilation tools, release 13.0, V13.0.88".
std::string version_of(const fs::path& nvcc) {
  const std::string banner = ask_nvcc(nvcc, "--version");
  const std::size_t mark = banner.find(", V");
  std::string_view rest = std::string_view(banner).substr(mark == banner.npos ? 0 : mark + 3);
  std::string version(take_line(rest));
  if (mark == banner.npos || std::strtol(version.c_str(), nullptr, 10) < 12) {
    throw EnvironmentError(fmt::format("{} is not the nvcc of CUDA 12 or later: it says \"{}\"",
                                       nvcc.string(), version));
  }
  return version;
}

/// A conda environment brings a compiler that suits its nvcc, but only activation selects it.
std::optional<fs::path> conda_compiler_beside(const fs::path& nvcc) {
  if (!environment_variable("NVCC_CCBIN").empty()) return std::nullopt;
  if (contains(environment_variable("NVCC_PREPEND_FLAGS"), "-ccbin")) return std::nullopt;
  return find_program(nvcc.parent_path() / "x86_64-conda-linux-gnu-g++");
}

}  // namespace

std::optional<fs::path> find_nvcc() {
  const std::string chosen = environment_variable(nvcc_variable);
  if (!chosen.empty()) return find_program(chosen);
  // The conda package comes with the nvcc that its simulator is for.
  const fs::path prefix = fs::read_symlink("/proc/self/exe").parent_path().parent_path();
  if (is_present(prefix / "conda-meta")) {
    if (auto found = find_program(prefix / "bin/nvcc")) return found;
  }
  for (const std::string& name :
       Arguments{"nvcc", CASEBOOK_BUILT_NVCC, environment_variable("CUDA_HOME") + "/bin/nvcc",
                 environment_variable("CUDA_PATH") + "/bin/nvcc", "/usr/local/cuda/bin/nvcc"}) {
    if (auto found = find_program(name)) return found;
  }
  return std::nullopt;
}

Toolchain Toolchain::find() {
  const std::optional<fs::path> nvcc = find_nvcc();
  if (!nvcc) {
    throw EnvironmentError(
        "nvcc was not found, and it is needed to compile CUDA code, also with no GPU. Install the "
        "CUDA Toolkit 12 or 13 and put its bin folder on the PATH, or run `./casebook setup "
        "--conda` in Casebook's checkout to get it from conda-forge without root");
  }
  Toolchain tools{.nvcc = *nvcc, .version = version_of(*nvcc)};
  const std::optional<fs::path> conda_compiler = conda_compiler_beside(*nvcc);
  if (conda_compiler) tools.host_compiler_flags = {"-ccbin", *conda_compiler};

  // A conda compiler cannot use the system's GoogleTest, so one beside nvcc comes first.
  const fs::path prefix = nvcc->parent_path().parent_path();
  const bool beside_nvcc = is_present(prefix / "lib/libgtest.so");
  const fs::path headers = beside_nvcc ? prefix / "include" : CASEBOOK_GTEST_HEADERS;
  const fs::path library = beside_nvcc ? prefix / "lib/libgtest.so" : CASEBOOK_GTEST_LIBRARY;
  if (headers != "/usr/include" && is_present(headers / "gtest") && is_present(library)) {
    tools.gtest_headers = headers;
    tools.gtest_libraries = library.parent_path();
  }

  tools.identity = tools.version;
  for (const fs::path& file : {*nvcc, conda_compiler.value_or(find_program("gcc").value_or("")),
                               headers / "gtest/gtest.h", library}) {
    tools.identity += "\n" + file_stamp(file);
  }
  for (const char* name :
       {"NVCC_CCBIN", "NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS", "CPATH", "CPLUS_INCLUDE_PATH"}) {
    tools.identity += "\n" + environment_variable(name);
  }
  return tools;
}

std::vector<int> Toolchain::architectures() const {
  const std::string listing = ask_nvcc(nvcc, "--list-gpu-arch");
  std::vector<int> numbers;
  for (const std::string_view line : split_lines(listing)) {
    int number = 0;
    std::from_chars(line.begin() + (line.find('_') + 1), line.end(), number);
    if (number != 0) numbers.push_back(number);
  }
  std::sort(numbers.begin(), numbers.end());
  return numbers;
}

}  // namespace casebook::workshop
