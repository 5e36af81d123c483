#include "simulator/running/recorded_steps.hpp"

#include <fmt/format.h>

#include <bit>
#include <cstring>

#include "evidence/recording/file.hpp"
#include "evidence/recording/request.hpp"
#include "support/files.hpp"

namespace casebook::testing {

RecordedRun record_program(const std::filesystem::path& program, const std::string& scenario,
                           const std::map<std::string, std::string>& settings) {
  const TemporaryFolder folder;
  const std::filesystem::path file = folder.path() / "recording";
  std::map<std::string, std::string> environment = {{rec::file_variable, file}};
  for (const auto& [name, value] : settings) environment["CASEBOOK_SIM_RECORD_" + name] = value;
  SimulatedRun run = simulate(program, scenario, environment);
  return {std::move(run), rec::from_file(read_file(file))};
}

std::vector<ThreadStep> steps_of(const rec::Recording& recording, unsigned thread) {
  const rec::LaneMask lane = 1U << thread % rec::lanes_in_a_warp;
  std::map<std::pair<rec::Id, rec::Id>, std::vector<std::byte>> held;
  std::vector<ThreadStep> steps;
  for (std::size_t id = 0; id < recording.visits.size(); ++id) {
    const rec::Visit& visit = recording.visits[id];
    if (visit.warp != thread / rec::lanes_in_a_warp || (visit.lanes & lane) == 0) continue;
    if ((visit.entering & lane) != 0) steps.push_back({visit.line.number, visit.call});
    const std::size_t end = id + 1 < recording.visits.size()
                                ? recording.visits[id + 1].first_assignment
                                : recording.assignments.size();
    for (std::size_t next = visit.first_assignment; next < end; ++next) {
      const rec::Assignment& set = recording.assignments[next];
      if ((set.lanes & lane) == 0) continue;
      const rec::Variable& variable = recording.variables[set.variable];
      std::vector<std::byte>& bytes = held[{set.call, set.variable}];
      bytes.resize(recording.types[variable.type].size);
      const auto nth = static_cast<unsigned>(std::popcount(set.lanes & (lane - 1)));
      std::memcpy(&bytes[set.offset], &recording.bytes[set.bytes + nth * set.size], set.size);
      steps.back().values[variable.name] = hex_bytes(bytes.data(), bytes.size());
    }
  }
  return steps;
}

std::string hex_bytes(const void* bytes, std::size_t size) {
  std::string text;
  for (std::size_t n = 0; n < size; ++n)
    text += fmt::format("{:02x}", static_cast<const std::uint8_t*>(bytes)[n]);
  return text;
}

}  // namespace casebook::testing
