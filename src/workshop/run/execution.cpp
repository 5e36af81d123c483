#include "workshop/run/execution.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "evidence/logs/assertions.hpp"
#include "evidence/logs/read_log.hpp"
#include "evidence/pack/portable.hpp"
#include "evidence/simulator_log.hpp"
#include "evidence/simulator_progress.hpp"
#include "support/error.hpp"
#include "workshop/run/forecast.hpp"
#include "workshop/run/gpu_turn.hpp"
#include "workshop/run/obstacle.hpp"
#include "workshop/system/environment.hpp"
#include "workshop/system/folders.hpp"

namespace casebook::workshop {
namespace {

using evidence::Tool;

std::filesystem::path progress_file_beside(const std::filesystem::path& log) {
  return log.parent_path() / "progress";
}

std::optional<evidence::SimulatorProgress> progress_beside(const std::filesystem::path& log) {
  const std::filesystem::path file = progress_file_beside(log);
  return is_present(file) ? evidence::read_progress(read_file(file)) : std::nullopt;
}

/// The simulator reports a kernel that it can show to be endless, so this one may just be long.
std::string long_kernel_obstacle(const ProcessResult& process, const std::filesystem::path& log) {
  if (process.ending != ProcessResult::Ending::timed_out) return "";
  const std::optional<evidence::SimulatorProgress> progress = progress_beside(log);
  if (!progress || !progress->is_running) return "";
  return fmt::format(
      "the time limit of {} s came in {}. Its state did not repeat, so the kernel may only be "
      "long. --timeout gives it more time",
      process.code, describe(*progress));
}

EnvironmentChanges simulator_environment(const Device& device, const RunRequest& request,
                                         const std::filesystem::path& log) {
  namespace names = evidence::simulator_log;
  const std::string libraries = environment_variable("LD_LIBRARY_PATH");
  EnvironmentChanges changes = {
      {"LD_LIBRARY_PATH", device.checker.string() + (libraries.empty() ? "" : ":" + libraries)},
      {names::log_variable, log},
      {names::append_variable, "1"},  // A script may run several programs.
      {names::progress_variable, progress_file_beside(log)},
      {names::print_limit_variable, std::to_string(request.print_limit)},
      {names::schedule_variable, std::string(name_of(request.schedule))},
      {names::harness_variable, request.harness},
      {names::tool_variable, std::string(name_of(request.tool))},
      {names::tool_flags_variable, fmt::to_string(fmt::join(request.sanitizer_flags, " "))},
      {names::sample_block_variable, std::nullopt},
      {names::trace_variable, std::nullopt},
      {names::question_variable, std::nullopt},
      {names::facts_variable, request.with_facts ? "1" : "0"},
      {names::floats_variable, request.watches_floats ? "1" : "0"},
      {names::kernel_variable, std::nullopt},
      {names::block_variable, std::nullopt}};
  // The user's own budget holds for a run that takes one.
  if (!request.sample_budget) {
    changes[names::sample_variable] = std::nullopt;
  } else if (environment_variable(names::sample_variable).empty()) {
    changes[names::sample_variable] = std::to_string(*request.sample_budget);
  }
  if (const auto& block = request.sampled_block) {
    changes[names::sample_block_variable] = fmt::to_string(fmt::join(*block, ","));
  }
  if (request.only_block) {
    const auto [x, y, z] = request.only_block->block;
    changes[names::kernel_variable] = request.only_block->kernel;
    changes[names::block_variable] = fmt::format("{},{},{}", x, y, z);
  }
  return changes;
}

Arguments sanitizer_arguments(const Device& device, const RunRequest& request) {
  Arguments arguments = {device.checker, "--tool", std::string(name_of(request.tool)),
                         "--print-limit", std::to_string(request.print_limit)};
  if (request.leak_check && request.tool == Tool::memcheck) {
    append(arguments, {"--leak-check", "full"});
  }
  // Before 2024.1 it followed no child, so a script or a test runner seemed clean.
  if (std::ranges::none_of(request.sanitizer_flags, [](const std::string& flag) {
        return flag.substr(0, flag.find('=')) == "--target-processes";
      })) {
    append(arguments, {"--target-processes", "all"});
  }
  append(arguments, request.sanitizer_flags);
  return arguments;
}

void mark_filtered(evidence::Run& run, const Arguments& sanitizer_flags) {
  for (const std::string& flag : sanitizer_flags) {
    for (const char* filter :
         {"--kernel-name", "--kernel-regex", "--launch-count", "--launch-skip"}) {
      if (!flag.starts_with(filter)) continue;
      evidence::mark_partial(
          run, fmt::format("With {}, the sanitizer checked only some launches.", flag));
    }
  }
}

/// The sanitizer expands %p and the like in the name of its log.
std::string with_percent_doubled(const std::string& name) {
  std::string escaped;
  for (const char letter : name) escaped.append(letter == '%' ? 2 : 1, letter);
  return escaped;
}

/// A tool that never started leaves a run with no log.
evidence::Run read_run(const std::filesystem::path& log) {
  try {
    return evidence::read_log(read_file(log));
  } catch (const InputError&) {
    return {};
  }
}

/// Programs take turns on a GPU, while their builds go on side by side. A time limit begins with
/// the turn.
ProcessResult run_on(const Device& device, const Command& command, Tool tool,
                     const std::stop_token& stop) {
  if (device.backend == evidence::Backend::cpu) return run_process(command, stop);
  const GpuTurn turn(device.queue, stop);
  if (turn.told_of_a_wait()) device.queue.tell("got the GPU, and " + describe_run(tool));
  return run_process(command, stop);
}

}  // namespace

Execution execute(const Device& device, const RunRequest& request, const std::stop_token& stop) {
  const TemporaryFolder scratch;
  const std::filesystem::path log = std::filesystem::absolute(scratch.path() / "log");
  Command command{.folder = request.folder,
                  .environment = request.environment,
                  .timeout = request.timeout,
                  .output_limit = request.output_limit,
                  .memory_mib = request.memory_mib};
  Arguments recorded;
  if (device.backend == evidence::Backend::cpu) {
    command.environment.merge(simulator_environment(device, request, log));
    command.each_second = [&, forecast = Forecast(request.timeout),
                           start = std::chrono::steady_clock::now()]() mutable {
      const std::optional<evidence::SimulatorProgress> progress = progress_beside(log);
      if (!progress || !request.headway) return;
      const auto run_time = std::chrono::steady_clock::now() - start;
      request.headway(
          forecast.words_for(*progress, std::chrono::round<std::chrono::seconds>(run_time)));
    };
  } else if (request.tool != Tool::none) {
    recorded = command.arguments = sanitizer_arguments(device, request);
    append(command.arguments, {"--log-file", with_percent_doubled(log)});
  }
  append(command.arguments, request.arguments);
  append(recorded, request.arguments);

  ProcessResult process = run_on(device, command, request.tool, stop);
  evidence::Run run = read_run(log);
  run.backend = device.backend;
  run.tool = request.tool;
  run.program_output = std::exchange(process.output, {});
  if (process.ending == ProcessResult::Ending::exited) run.exit_status = process.code;
  if (process.ending == ProcessResult::Ending::signalled) run.exit_status = 128 + process.code;
  if (request.tool == Tool::none && run.log.empty()) run.complete = run.exit_status.has_value();
  run.provenance = {.device = device.name,
                    .driver = device.driver,
                    .target = run.provenance.target,
                    .command = recorded,
                    .date = evidence::date_now()};
  if (device.backend == evidence::Backend::gpu) mark_filtered(run, request.sanitizer_flags);
  for (const std::string& sentence : request.left_out) evidence::mark_partial(run, sentence);
  evidence::make_portable(run, request.roots);
  evidence::explain_assertions(run);

  if (!process.succeeded() || !evidence::is_clean(run)) require_free_space(scratch.path());
  std::string obstacle = obstacle_in(run);
  if (obstacle.empty() && run.findings.empty()) obstacle = long_kernel_obstacle(process, log);
  return {std::move(run), std::move(process), std::move(obstacle)};
}

std::vector<Tool> tools_on(const Device& device, std::vector<Tool> gpu_tools, bool plain_run) {
  if (device.backend == evidence::Backend::cpu) return {Tool::simulator};
  if (plain_run) gpu_tools.push_back(Tool::none);
  return gpu_tools;
}

std::string describe_run(Tool tool) {
  if (tool == Tool::simulator) return "running on the simulator";
  if (tool == Tool::none) return "running with no tool";
  return fmt::format("running under {}", name_of(tool));
}

}  // namespace casebook::workshop
