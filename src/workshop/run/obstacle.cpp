#include "workshop/run/obstacle.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "support/text.hpp"
#include "workshop/system/environment.hpp"
#include "workshop/system/folders.hpp"

namespace casebook::workshop {
namespace {

constexpr int out_of_memory_code = 2;
/// The driver or the device cannot serve any program: an old driver, no device, a busy one.
constexpr std::array unusable_device_codes = {3, 34, 35, 46, 100, 209, 222, 802, 803, 804, 999};

/// From the phrase to the end of its line; empty if the text lacks it.
std::string_view sentence_with(std::string_view text, std::string_view phrase) {
  text.remove_prefix(std::min(text.find(phrase), text.size()));
  return take_line(text);
}

std::string simulator_obstacle(const evidence::Run& run) {
  if (run.unsupported) {
    const evidence::Frame& where = run.unsupported->where;
    // A second sentence says what to do about it.
    std::string what = run.unsupported->what;
    if (where.line != 0) {
      what.insert(std::min(what.find(". "), what.size()),
                  fmt::format(" ({}:{})", where.file, where.line));
    }
    return "the simulator does not support " + what;
  }
  if (run.exit_status == 127) {
    for (const char* phrase : {"undefined symbol: ", "error while loading shared libraries"}) {
      const std::string_view cause = sentence_with(run.program_output, phrase);
      if (cause.empty()) continue;
      return fmt::format("the simulator cannot run this program: {}{}", cause,
                         contains(cause, "libcudart.so")
                             ? ". Build the program and Casebook with the same CUDA Toolkit"
                             : "");
    }
  }
  if (!run.log.empty()) return "";
  return "the program did not load the simulator, so nothing was checked. A CUDA program does if "
         "it "
         "is linked with `-cudart shared`; in CMake, set CMAKE_CUDA_RUNTIME_LIBRARY to Shared";
}

/// Windows keeps a GPU's debugging interface closed until an administrator opens it.
bool is_refused_by_windows(const evidence::Run& run) {
  if (contains(run.log, "WDDM debugger interface")) return true;
  const bool is_wsl = !environment_variable("WSL_DISTRO_NAME").empty() || is_present("/dev/dxg");
  return is_wsl && contains(run.log, "Device not supported");
}

std::string gpu_obstacle(const evidence::Run& run) {
  if (is_refused_by_windows(run)) {
    return "Compute Sanitizer refuses the device. Under WSL2, run EnableDebuggerInterface.bat in "
           "Windows, as an administrator. It comes with the CUDA Toolkit for Windows";
  }
  // With no device to attach to, the sanitizer has no record of the call that failed.
  for (const char* name :
       {"cudaErrorNoDevice", "cudaErrorDevicesUnavailable", "cudaErrorInsufficientDriver"}) {
    if (run.findings.empty() && run.exit_status != 0 && contains(run.program_output, name)) {
      return fmt::format("the GPU cannot be used (the program got {})", name);
    }
  }
  if (run.tool == evidence::Tool::none) return "";
  if (run.log.empty()) {
    return fmt::format("Compute Sanitizer did not start: {}",
                       ellipsize(trim(run.program_output), 300));
  }
  if (!run.findings.empty() && run.findings[0].site->api_error) {
    const evidence::ApiError& error = *run.findings[0].site->api_error;
    if (ran_out_of_gpu_memory(run)) {
      return fmt::format("the GPU has too little free memory ({} failed)", error.call);
    }
    if (std::count(unusable_device_codes.begin(), unusable_device_codes.end(), error.code) != 0) {
      return fmt::format("the GPU cannot be used ({} gave {})", error.call, error.name);
    }
  }
  for (const char* phrase : {"Device not supported", "Internal Sanitizer Error", "Unable to find",
                             "Failed to initialize", "No attachable process"}) {
    const std::string_view cause = sentence_with(run.log, phrase);
    if (!cause.empty()) return fmt::format("Compute Sanitizer says: {}", cause);
  }
  return "";
}

}  // namespace

bool failed_to_allocate(const evidence::Run& run) {
  if (run.findings.empty()) return false;
  const std::optional<evidence::ApiError>& error = run.findings[0].site->api_error;
  return error && error->code == out_of_memory_code;
}

bool ran_out_of_gpu_memory(const evidence::Run& run) {
  if (run.tool == evidence::Tool::none) {
    return contains(run.program_output, "cudaErrorMemoryAllocation");
  }
  return run.backend == evidence::Backend::gpu && failed_to_allocate(run);
}

std::string obstacle_in(const evidence::Run& run) {
  if (!run.exit_status) return "";  // It had to be stopped, which is the code's fault.
  return run.backend == evidence::Backend::cpu ? simulator_obstacle(run) : gpu_obstacle(run);
}

}  // namespace casebook::workshop
