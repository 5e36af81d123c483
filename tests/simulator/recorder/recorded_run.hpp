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
RecordedRun record(const std::string& scenario,
                   const std::map<std::string, std::string>& settings = {});

/// The line of recorded.cu that ends with `//: ` and the mark.
int marked(const std::string& mark);

struct ThreadStep {
  int line = 0;
  rec::Id call = rec::none;
  /// All the bytes, in hex, of each variable that it set, as they are at its end.
  std::map<std::string, std::string> values;
};
std::vector<ThreadStep> steps_of(const rec::Recording& recording, unsigned thread);

std::string hex_bytes(const void* bytes, std::size_t size);
std::string hex_of(const auto& value) { return hex_bytes(&value, sizeof value); }

/// Throws if there is none.
const rec::Variable& variable_named(const rec::Recording& recording, const std::string& name);

}  // namespace casebook::testing
