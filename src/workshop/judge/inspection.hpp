#pragma once

#include <memory>
#include <optional>

#include "evidence/inspect/debugger.hpp"
#include "evidence/inspect/why.hpp"
#include "workshop/judge/recorder.hpp"

namespace casebook::workshop {

bool is_cuda_source(const std::filesystem::path& path);

/// A program that someone steps through. It is built only when a block is asked for that no stored
/// recording has, so a case opens without nvcc.
class Inspection {
 public:
  /// The case's repro with that kernel, or with `test`, that test.
  static std::unique_ptr<Inspection> of_case(const Case& exercise,
                                             const std::filesystem::path& kernel,
                                             Arguments arguments = {}, std::string test = {});
  /// A .cu file, with its arguments and nvcc's, or a pack. Throws InputError for anything else.
  static std::unique_ptr<Inspection> of_path(const std::filesystem::path& path,
                                             Arguments arguments = {},
                                             const Arguments& nvcc_flags = {});
  explicit Inspection(Recorder::Program program);

  /// Whether `play` would build and run the program.
  bool must_run(const evidence::inspect::BlockRequest& request) const;
  /// Throws as `Recorder::record` does. The job runs on the simulator, whatever it says.
  std::shared_ptr<const evidence::inspect::Playback> play(
      const Installation& installation, JobOptions job,
      const evidence::inspect::BlockRequest& request);
  /// For a request that has a question. It always runs the program, and throws as `play` does.
  evidence::inspect::Story explain(const Installation& installation, JobOptions job,
                                   const evidence::inspect::BlockRequest& request);

 private:
  /// Of the block that the program opens on.
  std::shared_ptr<const evidence::inspect::Playback> usual_;
  Recorder recorder_;
};

}  // namespace casebook::workshop
