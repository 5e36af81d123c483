#pragma once

#include <memory>
#include <span>

#include "evidence/recording/recording.hpp"
#include "evidence/recording/request.hpp"
#include "workshop/judge/recorder.hpp"
#include "workshop/run/execution.hpp"

namespace casebook::workshop {

/// One of a Recorder's programs, built for the simulator as the bench says.
class RecordedProgram {
 public:
  /// Throws CompileError, Cancelled, EnvironmentError and InputError.
  RecordedProgram(const Bench& bench, const Recorder::Program& program);

  /// Whether it runs only one block of some kernel, unless it is asked for another.
  bool is_cut_down() const { return request_.only_block.has_value(); }
  /// The files whose kernels matter most: all of a case's own, or a program's first.
  std::span<const std::string> own_files() const {
    const std::span<const std::string> all = pack_.own_files;
    return all.empty() || !pack_.harness.empty() ? all : all.first(1);
  }

  Execution run(const Bench& bench, evidence::Schedule schedule,
                std::chrono::seconds timeout) const;
  /// How it is run; with `recorded`, so that it makes that recording, which goes to the request's
  /// file.
  RunRequest request(const Bench& bench, evidence::Schedule schedule,
                     const evidence::recording::Request* recorded = nullptr) const;

  struct Recorded {
    evidence::Run run;
    evidence::recording::Recording recording;
  };
  /// The request needs no file.
  Recorded record(const Bench& bench, evidence::Schedule schedule,
                  evidence::recording::Request wanted) const;
  /// With its sources.
  evidence::Pack pack_of(evidence::Run run) const;

 private:
  void prepare(const Bench& bench, const Recorder::CaseProgram& program);
  void prepare(const Bench& bench, const Recorder::FileProgram& program);
  void prepare(const Bench& bench, const Recorder::PackProgram& program);

  std::unique_ptr<TemporaryFolder> unpacked_;  ///< a pack's sources
  std::unique_ptr<Build> build_;
  RunRequest request_;
  evidence::Pack pack_;  ///< with no run
  std::filesystem::path source_root_;
};

}  // namespace casebook::workshop
