#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>

#include "evidence/run.hpp"
#include "workshop/compile/build.hpp"
#include "workshop/run/gpu_turn.hpp"
#include "workshop/system/installation.hpp"

namespace casebook::workshop {

/// A back end that is ready to run programs.
struct Device {
  evidence::Backend backend = evidence::Backend::cpu;
  std::string name;
  std::string driver;
  /// Compute Sanitizer, or the folder of the simulator's library.
  std::filesystem::path checker;
  /// A GPU's is known only if it was found with a toolchain.
  int architecture = 0;
  bool is_known_to_nvcc = true;
  GpuQueue queue;  ///< of a GPU

  Processor processor() const {
    return {name, architecture, backend == evidence::Backend::cpu, is_known_to_nvcc};
  }
};

/// Told of each wait for the GPU: see GpuQueue.
using WaitListener = std::function<void(const std::string&)>;

/// Each throws EnvironmentError with what is missing. With a toolchain, they also make sure that
/// what it builds will run: the GPU is tried once, and a success is remembered.
Device find_gpu(const Installation& installation, const Toolchain* toolchain,
                const std::stop_token& stop = {}, const WaitListener& waiting = {});
Device find_simulator(const Installation& installation, const Toolchain* toolchain);

struct GpuMemory {
  int used_mib = 0;
  int total_mib = 0;
};
/// None where the driver does not say, as when the GPU shares the host's.
std::optional<GpuMemory> ask_gpu_memory(const std::stop_token& stop);

/// With no wish, the installation's. If it has none, the GPU where it works, or else the simulator.
Device choose_device(const Installation& installation, std::optional<evidence::Backend> wanted,
                     const Toolchain* toolchain, const std::stop_token& stop,
                     const WaitListener& waiting);

}  // namespace casebook::workshop
