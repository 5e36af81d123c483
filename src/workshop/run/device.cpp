#include "workshop/run/device.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <sstream>

#include "support/architecture.hpp"
#include "support/error.hpp"
#include "support/text.hpp"
#include "workshop/compile/cache.hpp"
#include "workshop/run/execution.hpp"
#include "workshop/system/environment.hpp"
#include "workshop/system/folders.hpp"

namespace casebook::workshop {
namespace {

std::string first_line_of(std::string_view text) { return std::string(take_line(text)); }

/// Asks nvidia-smi, which answers sooner than CUDA starts.
Device listed_gpu(const std::stop_token& stop) {
  if (!find_program("nvidia-smi")) throw EnvironmentError("no NVIDIA driver (nvidia-smi) is here");
  const ProcessResult listing = run_process(
      {.arguments = {"nvidia-smi", "--query-gpu=name,driver_version", "--format=csv,noheader"},
       .timeout = std::chrono::seconds(30)},
      stop);
  const std::string line = first_line_of(listing.output);
  const std::size_t comma = line.rfind(", ");
  if (!listing.succeeded() || comma == line.npos) {
    throw EnvironmentError(fmt::format("nvidia-smi finds no GPU: {}", line));
  }
  return {evidence::Backend::gpu, line.substr(0, comma), line.substr(comma + 2)};
}

/// One of another toolkit may not read what this nvcc builds.
std::filesystem::path find_sanitizer() {
  constexpr const char* variable = "CASEBOOK_SANITIZER";
  if (const std::string chosen = environment_variable(variable); !chosen.empty()) {
    if (auto found = find_program(chosen)) return *found;
    throw EnvironmentError(fmt::format("{} names {}, which is not a program", variable, chosen));
  }
  const std::filesystem::path name = "compute-sanitizer";
  const std::filesystem::path nvcc = find_nvcc().value_or("");
  std::error_code ignored;
  const std::filesystem::path linked_nvcc = std::filesystem::canonical(nvcc, ignored);
  for (const auto& place : {nvcc.parent_path() / name, linked_nvcc.parent_path() / name, name}) {
    if (auto found = find_program(place)) return *found;
  }
  throw EnvironmentError("compute-sanitizer is neither beside nvcc nor on the PATH");
}

/// The probe's line, as in "90 NVIDIA H100".
std::string try_gpu(const Installation& installation, const Toolchain& toolchain, const Device& gpu,
                    const std::stop_token& stop) {
  Build build(toolchain, {.for_simulator = false, .stop = stop});
  try {
    build.compile(Source::shipped(installation.shipped_cases / "harness/runner/gpu_probe.cpp"));
    build.link("probe");
  } catch (const CompileError& error) {
    throw EnvironmentError(fmt::format("nvcc cannot build a program: {}", error.what()));
  }
  const Execution probe = execute(
      gpu, {.arguments = {"./probe"}, .folder = build.folder(), .tool = evidence::Tool::memcheck},
      stop);
  std::string line = first_line_of(probe.run.program_output);
  if (probe.process.succeeded() && evidence::is_clean(probe.run)) return line;
  throw EnvironmentError(fmt::format("Compute Sanitizer does not work on the {}: {}", gpu.name,
                                     probe.obstacle.empty() ? line : probe.obstacle));
}

}  // namespace

Device find_gpu(const Installation& installation, const Toolchain* toolchain,
                const std::stop_token& stop, const WaitListener& waiting) {
  Device gpu = listed_gpu(stop);
  gpu.queue = {installation.gpu_lock, waiting};
  gpu.checker = find_sanitizer();
  if (toolchain == nullptr) return gpu;

  const std::string key =
      fmt::format("gpu {} {} {} {} {}", gpu.name, gpu.driver, file_stamp(gpu.checker),
                  toolchain->identity, environment_variable("CUDA_VISIBLE_DEVICES"));
  const std::string line = cached(
      key, [&] { return try_gpu(installation, *toolchain, gpu, stop); }, stop);
  std::from_chars(line.data(), line.data() + line.size(), gpu.architecture);
  gpu.name = line.substr(line.find(' ') + 1);
  const std::vector<int> known = toolchain->architectures();
  if (known.empty() || gpu.architecture < known.front()) {
    throw EnvironmentError(
        fmt::format("the {} is too old for nvcc {}", gpu.name, toolchain->version));
  }
  gpu.is_known_to_nvcc = std::ranges::binary_search(known, gpu.architecture);
  return gpu;
}

std::optional<GpuMemory> ask_gpu_memory(const std::stop_token& stop) {
  std::istringstream answer(
      run_process({.arguments = {"nvidia-smi", "--query-gpu=memory.used,memory.total",
                                 "--format=csv,noheader,nounits"},
                   .timeout = std::chrono::seconds(30)},
                  stop)
          .output);
  GpuMemory memory;
  char comma = 0;
  if (answer >> memory.used_mib >> comma >> memory.total_mib) return memory;
  return std::nullopt;
}

Device find_simulator(const Installation& installation, const Toolchain* toolchain) {
  const std::filesystem::path& folder = installation.simulator_folder;
  if (entries_of(folder).empty()) {
    throw EnvironmentError(
        "the simulator has not been built. It needs nvcc, and may still be "
        "building: run `./casebook setup` in Casebook's checkout");
  }
  if (toolchain != nullptr) {
    const std::string major = toolchain->version.substr(0, toolchain->version.find('.'));
    if (!is_present(folder / ("libcudart.so." + major))) {
      throw EnvironmentError(fmt::format(
          "{} is of CUDA {}, and the simulator was built for another: build Casebook again, or "
          "name the earlier nvcc in {}",
          toolchain->nvcc.string(), major, nvcc_variable));
    }
  }
  return {.name = "CPU simulator", .checker = folder, .architecture = simulated_architecture};
}

Device choose_device(const Installation& installation, std::optional<evidence::Backend> wanted,
                     const Toolchain* toolchain, const std::stop_token& stop,
                     const WaitListener& waiting) {
  if (!wanted) wanted = installation.usual_backend;
  if (wanted == evidence::Backend::cpu) return find_simulator(installation, toolchain);
  try {
    return find_gpu(installation, toolchain, stop, waiting);
  } catch (const EnvironmentError& error) {
    if (!wanted) return find_simulator(installation, toolchain);
    throw EnvironmentError(fmt::format("{}. `--on cpu` needs no GPU", error.what()));
  }
}

}  // namespace casebook::workshop
