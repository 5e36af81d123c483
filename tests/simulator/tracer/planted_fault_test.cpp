// On generated kernels: a story holds the line of the planted fault, and no value that the
// recording of the same program does not have.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <regex>

#include "evidence/facts/trace_facts.hpp"
#include "simulator/running/recorded_steps.hpp"
#include "simulator/tracer/planted_program.hpp"
#include "simulator/tracer/told.hpp"
#include "support/files.hpp"
#include "workshop/system/process.hpp"

namespace casebook::testing {
namespace {

using evidence::TraceValue;
using evidence::facts::Deed;

/// What the recording of a launch says of one of its threads.
class Witness {
 public:
  Witness(const rec::Recording& recording, unsigned thread)
      : recording_(recording), thread_(thread), steps_(steps_of(recording, thread)) {}

  /// With a line, the value must have been set on it.
  bool confirms(const TraceValue& value, int line = 0) const {
    static const std::regex of_lane(R"(lane (\d+)'s (\w+).*)");
    static const std::regex element(R"((\w+)\[(-?\d+)\])");
    const std::string bytes = hex_bytes(&value.bits, value.width / 8);
    if (value.name == "threadIdx.x") return value.bits == thread_;
    std::smatch parts;
    if (std::regex_match(value.name, parts, of_lane)) {
      return Witness(recording_, thread_ / 32 * 32 + std::stoi(parts[1]))
          .has_set(parts[2], bytes, 0, 0);
    }
    if (std::regex_match(value.name, parts, element)) {
      const int offset = 4 * std::stoi(parts[2]);
      return has_touched(offset, bytes) || has_set(parts[1], bytes, offset, line);
    }
    return has_set(value.name.ends_with("(...)") ? "" : value.name, bytes, 0, line);
  }

 private:
  /// With no name, any variable will do.
  bool has_set(const std::string& name, const std::string& bytes, int offset, int line) const {
    return std::ranges::any_of(steps_, [&](const ThreadStep& step) {
      return (line == 0 || step.line == line) &&
             std::ranges::any_of(step.values, [&](const auto& set) {
               return (name.empty() || set.first == name) &&
                      set.second.find(bytes, 2 * offset) == 2U * offset;
             });
    });
  }

  bool has_touched(int offset, const std::string& bytes) const {
    const rec::LaneMask lane = 1U << thread_ % 32;
    std::size_t visit = 0;
    for (std::size_t id = 0; id < recording_.accesses.size(); ++id) {
      while (visit + 1 < recording_.visits.size() &&
             recording_.visits[visit + 1].first_access <= id)
        ++visit;
      const rec::MemoryAccess& access = recording_.accesses[id];
      if (recording_.visits[visit].warp != thread_ / 32 || (access.lanes & lane) == 0 ||
          access.is_refused)
        continue;
      const auto nth = static_cast<unsigned>(std::popcount(access.lanes & (lane - 1)));
      if (recording_.offsets[access.offsets + nth] == offset &&
          hex_bytes(&recording_.bytes[access.bytes + nth * access.size], access.size) == bytes)
        return true;
    }
    return false;
  }

  const rec::Recording& recording_;
  unsigned thread_;
  std::vector<ThreadStep> steps_;
};

/// Returns how many values it compared.
int expect_recorded_values(const Told& told, const std::array<rec::Recording, 2>& launches) {
  int compared = 0;
  for (const Deed& deed :
       told.finding.site->facts->history.value_or(evidence::facts::History{}).deeds) {
    if (!deed.actor) continue;
    const Witness witness(launches.at(deed.actor->launch), deed.actor->thread[0]);
    const auto expect = [&](const TraceValue& value, int line) {
      if (value.name.empty()) return;
      ++compared;
      EXPECT_TRUE(witness.confirms(value, line))
          << value.name << " = " << text_of(value) << " on line " << deed.where.line;
    };
    for (const TraceValue& operand : deed.operands) expect(operand, 0);
    if (deed.value) expect(*deed.value, deed.kind == Deed::Kind::assignment ? deed.where.line : 0);
  }
  return compared;
}

TEST(PlantedFault, IsInAStoryWhoseValuesAreTheRecordings) {
  const char* const seed = std::getenv("CASEBOOK_TEST_SEED");
  const PlantedProgram planted = plant_faults(seed != nullptr ? std::stoi(seed) : 1, 40);
  const TemporaryFolder folder;
  write_file(folder.path() / "planted.cu", planted.source);
  const workshop::ProcessResult built = workshop::run_process(
      {.arguments = {NVCC, "-G", "-g", "-arch=compute_80", "-cudart", "shared", "-Xlinker",
                     "--enable-new-dtags", "planted.cu", "-o", "planted"},
       .folder = folder.path(),
       .timeout = std::chrono::seconds(300)});
  ASSERT_TRUE(built.succeeded()) << built.output;

  const std::filesystem::path program = folder.path() / "planted";
  for (std::size_t pair = 0; pair < planted.faults.size(); ++pair) {
    const std::string scenario = std::to_string(pair);
    const auto& [line, origin] = planted.faults[pair];
    const Told told = told_by(program, scenario);
    SCOPED_TRACE(fmt::format("pair {}, spoilt on line {}: {}", pair, line, told.text));
    EXPECT_TRUE(told.passes_through(line));
    EXPECT_LE(told.steps().size(), 12);
    EXPECT_EQ(told.origin(), origin.empty() ? "none" : fmt::format("{}@{}", origin, line));
    const auto recording_of = [&](const char* launch) {
      return record_program(program, scenario, {{"LAUNCH", launch}}).recording;
    };
    EXPECT_GE(expect_recorded_values(told, {recording_of("0"), recording_of("1")}), 6);
  }
}

}  // namespace
}  // namespace casebook::testing
