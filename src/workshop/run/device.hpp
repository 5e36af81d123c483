#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "evidence/run.hpp"
#include "support/architecture.hpp"
#include "workshop/compile/build.hpp"
#include "workshop/system/installation.hpp"

namespace casebook::workshop {

/// A back end that is ready to run programs.
struct Device {
  evidence::Backend backend = evidence::Backend::cpu;
  std::string name;
  std::string driver;
  /// Compute Sanitizer, or the folder of the simulator's library.
  std::filesystem::path checker;
  /// Both back ends start from the same PTX, so that they judge the same code.
  Arguments architecture_flags = {"-arch=" + ptx_target(), "-code=" + ptx_target()};
};

/// Each throws EnvironmentError with what is missing. With a toolchain, they also make sure that
/// what it builds will run: the GPU is tried once, and a success is remembered.
Device find_gpu(const Installation& installation, const Toolchain* toolchain,
                const std::stop_token& stop = {});
Device find_simulator(const Installation& installation, const Toolchain* toolchain);

/// With no wish, the GPU where it works, and else the simulator.
Device choose_device(const Installation& installation, std::optional<evidence::Backend> wanted,
                     const Toolchain* toolchain, const std::stop_token& stop);

}  // namespace casebook::workshop
