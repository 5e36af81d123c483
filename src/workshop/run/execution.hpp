#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "workshop/run/device.hpp"
#include "workshop/run/settings.hpp"

namespace casebook::workshop {

/// One run of a program under one tool.
struct RunRequest {
  Arguments arguments;
  std::filesystem::path folder;
  /// The simulator plays any other tool, and none, as a GPU would.
  evidence::Tool tool = evidence::Tool::simulator;
  Arguments sanitizer_flags;
  bool leak_check = false;  ///< for memcheck; the simulator always looks for leaks
  int print_limit = 100;
  bool with_facts = false;  ///< for the simulator, as are the next three
  bool watches_floats = false;
  std::optional<SingleBlock> only_block;
  evidence::Schedule schedule = evidence::Schedule::lockstep;
  EnvironmentChanges environment;
  std::chrono::seconds timeout{60};
  std::optional<std::uint64_t> output_limit;
  std::optional<int> memory_mib;
  std::vector<std::filesystem::path> roots;  ///< paths in the evidence become relative to these
  std::string harness;                       ///< as FrameJudge takes it
  /// Told how far a long run on the simulator has come.
  std::function<void(const std::string&)> headway;
  std::vector<std::string> left_out;  ///< of the program, by its build: see Run::partial
  /// The simulator samples what takes more warp instructions, and always runs that block.
  std::optional<std::uint64_t> sample_budget;
  std::optional<evidence::Index3> sampled_block;
};

struct Execution {
  evidence::Run run;
  ProcessResult process;  ///< its output has moved to the run
  /// Why the run says nothing about the code, as when the GPU has too little memory; else empty.
  std::string obstacle;
};

/// Throws Cancelled, and EnvironmentError if nothing could be started or the disk is full.
Execution execute(const Device& device, const RunRequest& request, const std::stop_token& stop);

/// The runs that check a program: the simulator's one, or on a GPU one for each tool, and then,
/// if asked for, one with none.
std::vector<evidence::Tool> tools_on(const Device& device, std::vector<evidence::Tool> gpu_tools,
                                     bool plain_run);

/// "running under memcheck"
std::string describe_run(evidence::Tool tool);

}  // namespace casebook::workshop
