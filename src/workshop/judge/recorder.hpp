#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <variant>

#include "evidence/facts/question.hpp"
#include "evidence/pack/pack.hpp"
#include "workshop/judge/bench.hpp"
#include "workshop/run/execution.hpp"

namespace casebook::workshop {

class RecordedProgram;

/// Which block to record. What is left empty is that of the run's first finding, else the case's
/// reported one, else the first.
struct BlockChoice {
  std::string kernel;                   ///< a part of its name
  std::optional<std::uint32_t> launch;  ///< from 0, among those of `kernel` if that is given
  std::optional<evidence::Index3> block;
  std::optional<std::uint32_t> window;
};

/// A program that is built once with -G, and run on the simulator for each block that is asked for.
class Recorder {
 public:
  /// A case's repro with these arguments (if none, the reported ones), or else one of its tests.
  struct CaseProgram {
    Case exercise;
    Source kernel;
    Arguments arguments;
    std::string test;
  };
  struct FileProgram {
    Recipe recipe;
    Arguments arguments;
  };
  /// Built from the pack's sources, and run as its simulated run was.
  struct PackProgram {
    evidence::Pack pack;
  };
  using Program = std::variant<CaseProgram, FileProgram, PackProgram>;

  explicit Recorder(Program program);
  /// With a run of the same program built without -G, which then need not be made.
  Recorder(Program program, evidence::Run optimised);
  ~Recorder();

  /// A pack in memory: the sources, and one run with its recording. Only the first call compiles.
  /// Throws CompileError, Cancelled, EnvironmentError, and InputError for a block that is not
  /// there.
  evidence::Pack record(const Bench& bench, const BlockChoice& choice);
  /// The answer to a question about a visit of that block's recording, which has so many; or to one
  /// about the whole run. Null if none comes. Throws as `record` does.
  std::shared_ptr<const evidence::Run> answer(const Bench& bench, const BlockChoice& choice,
                                              const evidence::facts::Question& question,
                                              std::size_t visit_count);
  /// How the -G build is run. Throws CompileError.
  RunRequest debug_request(const Bench& bench);

 private:
  struct Built;

  const RecordedProgram& debug_build(const Bench& bench);

  evidence::recording::Recording survey(const Bench& bench, const BlockChoice& choice);

  Program program_;
  std::optional<evidence::Run> optimised_;
  std::unique_ptr<RecordedProgram> debug_;
  std::unique_ptr<Built> built_;
};

}  // namespace casebook::workshop
