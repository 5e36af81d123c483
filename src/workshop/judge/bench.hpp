#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>

#include "workshop/compile/program.hpp"
#include "workshop/course/case.hpp"
#include "workshop/run/device.hpp"

namespace casebook::workshop {

/// How a long job is steered and followed.
struct JobOptions {
  std::optional<evidence::Backend> backend;  ///< none: the installation's usual one
  std::stop_token stop;
  /// Told what begins, as in "compiling broken.cu", on the thread that does the work.
  std::function<void(const std::string&)> progress;
  /// Told each second how far a long run on the simulator has come.
  std::function<void(const std::string&)> headway;
  std::optional<std::chrono::seconds> timeout;  ///< for each run, in place of the usual one
  std::optional<int> memory_mib;                ///< likewise
  WaitListener waiting;                         ///< for a job that shows no progress

  const WaitListener& wait_listener() const { return waiting ? waiting : progress; }
  void report(const std::string& step) const {
    if (progress) progress(step);
  }
};

/// A workbench: the tools and the back end that one job uses. Threads may share it.
struct Bench {
  Installation installation;
  JobOptions job;
  Toolchain toolchain;
  Device device;
  bool is_debug = false;  ///< builds device code with -G
  bool fills_shared_cache = false;
  /// Why `for_case` left the GPU for the simulator, as a sentence; else empty.
  std::string why_simulated;

  /// Throws EnvironmentError if this machine cannot do the job.
  Bench(Installation where, JobOptions options);

  /// This one, or one with the simulator if the GPU is older than the case needs. Throws
  /// EnvironmentError if the job asked for that GPU.
  Bench for_case(const Case& exercise) const;
  /// This one with the simulator. Throws EnvironmentError if there is none.
  Bench on_simulator() const;
  BuildTarget target_of(const Case& exercise) const;

  /// For this back end. Throws CompileError, and InputError for what cannot be honoured.
  BuiltProgram build_program(const Recipe& recipe) const;
  /// Builds "./test" or "./repro" of a case around the given kernel. Throws CompileError.
  std::unique_ptr<Build> build_test(const Case& exercise, const Source& kernel) const;
  std::unique_ptr<Build> build_repro(const Case& exercise) const;
  std::unique_ptr<Build> build_repro(const Case& exercise, const Source& kernel) const;
};

}  // namespace casebook::workshop
