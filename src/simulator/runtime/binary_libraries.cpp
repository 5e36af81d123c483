#include "simulator/runtime/binary_libraries.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <link.h>

#include <algorithm>
#include <array>
#include <string_view>
#include <vector>

#include "evidence/file_name.hpp"
#include "simulator/runtime/log_reporter.hpp"
#include "simulator/runtime/other_runtime.hpp"

namespace casebook::simulator {
namespace {

int add_library_name(dl_phdr_info* library, std::size_t, void* names) {
  static_cast<std::vector<std::string>*>(names)->emplace_back(
      evidence::base_name(library->dlpi_name));
  return 0;
}

}  // namespace

bool is_binary_library(std::string_view file) {
  constexpr std::array names = {"libcuda.so",  "libcublas",   "libcudnn",  "libcudss",
                                "libcufft",    "libcufile",   "libcurand", "libcusolver",
                                "libcusparse", "libcutensor", "libnccl",   "libnpp",
                                "libnvblas",   "libnvinfer",  "libnvjpeg", "libnvshmem"};
  return std::any_of(names.begin(), names.end(),
                     [&](const char* name) { return file.starts_with(name); });
}

void report_binary_libraries(LogReporter& reporter) {
  std::vector<std::string> names;
  dl_iterate_phdr(add_library_name, &names);
  std::erase_if(names, [](const std::string& name) { return !is_binary_library(name); });
  // A runtime of the program's own loads the driver, and is refused by its name.
  if (!names.empty() && describe_other_runtime()) std::erase(names, "libcuda.so.1");
  if (names.empty()) return;
  reporter.report_partial(fmt::format(
      "The program loads {}, and the simulator can neither run nor check a binary CUDA library.",
      fmt::join(names, ", ")));
}

std::string describe_driver_user(const evidence::Frames& host_frames) {
  const auto outermost =
      std::find_if(host_frames.rbegin(), host_frames.rend(),
                   [](const evidence::Frame& frame) { return is_binary_library(frame.module); });
  if (outermost == host_frames.rend() || outermost->module.starts_with("libcuda.so")) {
    return describe_other_runtime().value_or(
        "the CUDA driver (libcuda.so), which the program loads");
  }
  return fmt::format("{}{}the binary library {}", outermost->function,
                     outermost->function.empty() ? "" : " of ", outermost->module);
}

}  // namespace casebook::simulator
