#include "evidence/simulator_progress.hpp"

#include <fmt/format.h>

#include <sstream>

#include "support/text.hpp"

namespace casebook::evidence {

std::string progress_line(const SimulatorProgress& progress) {
  return fmt::format("{} {} {} {} {:d} {}\n", progress.launch, progress.blocks,
                     progress.blocks_done, progress.steps, progress.is_running, progress.kernel);
}

std::optional<SimulatorProgress> read_progress(std::string_view line) {
  SimulatorProgress progress;
  std::istringstream words{std::string(line)};
  words >> progress.launch >> progress.blocks >> progress.blocks_done >> progress.steps >>
      progress.is_running >> std::ws;
  if (!std::getline(words, progress.kernel)) return std::nullopt;
  return progress;
}

std::string describe(const SimulatorProgress& progress) {
  constexpr std::size_t longest_name = 20;
  const std::uint64_t millions = progress.steps / 1'000'000;
  return fmt::format("launch {} ({}): {} of {} done{}", progress.launch,
                     printable_line(ellipsize(progress.kernel, longest_name)), progress.blocks_done,
                     counted(progress.blocks, "block"),
                     millions == 0 ? "" : fmt::format(", {}M warp instructions", millions));
}

}  // namespace casebook::evidence
