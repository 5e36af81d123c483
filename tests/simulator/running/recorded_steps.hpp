#pragma once

#include <map>
#include <string>
#include <vector>

#include "evidence/recording/recording.hpp"
#include "simulator/running/simulated_run.hpp"

namespace casebook::testing {

namespace rec = evidence::recording;

struct RecordedRun {
  SimulatedRun run;
  rec::Recording recording;
};

/// `settings` are named without their CASEBOOK_SIM_RECORD_.
RecordedRun record_program(const std::filesystem::path& program, const std::string& scenario,
                           const std::map<std::string, std::string>& settings);

struct ThreadStep {
  int line = 0;
  rec::Id call = rec::none;
  /// All the bytes, in hex, of each variable that it set, as they are at its end.
  std::map<std::string, std::string> values;
};
std::vector<ThreadStep> steps_of(const rec::Recording& recording, unsigned thread);

std::string hex_bytes(const void* bytes, std::size_t size);
std::string hex_of(const auto& value) { return hex_bytes(&value, sizeof value); }

}  // namespace casebook::testing
