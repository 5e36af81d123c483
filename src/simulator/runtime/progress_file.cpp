#include "simulator/runtime/progress_file.hpp"

#include <cstdio>
#include <fstream>

#include "evidence/function_name.hpp"

namespace casebook::simulator {

void ProgressFile::on_launch_begin(const Launch& launch) {
  const auto [x, y, z] = launch.shape.grid;
  progress_ = {.launch = progress_.launch + 1,
               .blocks = launch.only_block ? 1 : std::uint64_t{x} * y * z};
}

void ProgressFile::on_progress(const Launch& launch, std::uint64_t steps) {
  progress_.steps = steps;
  if (!is_due()) return;
  progress_.is_running = true;
  write(launch);
}

void ProgressFile::on_launch_end(const Launch& launch, Outcome) {
  if (std::exchange(progress_.is_running, false) || is_due()) write(launch);
}

bool ProgressFile::is_due() const {
  constexpr std::chrono::milliseconds interval{200};
  return !path_.empty() && std::chrono::steady_clock::now() - written_at_ >= interval;
}

/// A failure costs only the status line, so it is passed over.
void ProgressFile::write(const Launch& launch) {
  written_at_ = std::chrono::steady_clock::now();
  progress_.kernel = evidence::short_name(launch.kernel->name());
  const std::string draft = path_ + ".new";
  std::ofstream(draft) << evidence::progress_line(progress_);
  std::rename(draft.c_str(), path_.c_str());
}

}  // namespace casebook::simulator
