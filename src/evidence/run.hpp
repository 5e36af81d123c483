#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "evidence/finding.hpp"
#include "evidence/recording/stored.hpp"

namespace casebook::evidence {

enum class Backend : std::uint8_t { gpu, cpu };

enum class Tool : std::uint8_t {
  unknown,  ///< a sanitizer's log that does not show which tool wrote it
  memcheck,
  racecheck,
  initcheck,
  synccheck,
  simulator,
  none,  ///< a plain run, which has output and no log
};

/// The order in which the simulator runs threads.
enum class Schedule : std::uint8_t {
  lockstep,  ///< blocks one after another, and lanes together wherever they can be
  hostile,   ///< blocks interleaved, and lanes apart unless the code makes them meet
};

/// How a run was made. What is not known is empty.
struct Provenance {
  std::string device;
  std::string driver;
  std::string toolkit;
  std::string target;  ///< what the device code was built for, as in "sm_90" or "compute_80"
  std::vector<std::string> command;                  ///< the program and its arguments
  std::string date;                                  ///< as `date_now` gives it
  std::map<std::string, std::string> source_hashes;  ///< SHA-256 by the source's name
};

/// Something that the simulator lacks.
struct Unsupported {
  std::string what;
  Frame where;
  bool is_bad_request = false;  ///< it was asked for a kernel or a block that the program lacks
};

/// One execution of a program under one tool.
struct Run {
  Backend backend = Backend::gpu;
  Tool tool = Tool::unknown;
  Schedule schedule = Schedule::lockstep;  ///< of a run on the simulator
  std::string log;                         ///< as it was printed
  /// The reader puts here the lines of the log that are not the tool's.
  std::string program_output;
  std::optional<int> exit_status;
  Provenance provenance;
  /// What the run left out, as sentences. With any, it cannot be clean.
  std::vector<std::string> partial;
  /// One block of the same program, built with -G; may be null.
  recording::Stored recording;
  /// A further run that followed values, up to this one's first finding or a question; may be null.
  std::shared_ptr<const Run> retrace;

  // The rest is read from the log.
  std::vector<Finding> findings;
  bool complete = false;  ///< the run reached its summary
  /// The order of threads can change what a simulated kernel of the program's own does.
  bool schedule_can_matter = false;
  std::optional<std::uint64_t> reported_errors;
  /// Not findings, but the run is not clean: "Target application returned an error".
  std::vector<std::string> notices;
  /// Lines of the tool's that judge nothing, such as the print limit's.
  std::vector<std::string> remarks;
  std::optional<Unsupported> unsupported;
};

/// Whether the run reached its summary with nothing to report.
bool is_clean(const Run& run);

/// Adds to `Run::partial`, unless that has the sentence or is full.
void mark_partial(Run& run, const std::string& sentence);

/// Whether the program failed, and no finding but a leak stands beside that.
bool fails_without_cause(const Run& run);

/// The first whose values the simulator followed; else null.
const Finding* finding_with_history(const Run& run);

/// Whether it is no error, but answers a question about a value.
bool is_answer(const Finding& finding);

/// Whether the simulator ended a launch at a fault, so that later warps never ran.
bool stopped_at_a_fault(const Run& run);

/// UTC, as in 2026-01-31T09:30:00Z.
std::string date_now();

}  // namespace casebook::evidence
