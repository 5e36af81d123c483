#include "workshop/run/forecast.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace casebook::workshop {
namespace {

std::string rounded_time(double seconds) {
  return seconds < 100 ? fmt::format("{:.0f} s", std::max(1.0, std::ceil(seconds)))
                       : fmt::format("{:.0f} min", seconds / 60);
}

}  // namespace

std::string Forecast::words_for(evidence::SimulatorProgress progress,
                                std::chrono::seconds run_time) {
  if (progress.launch != launch_) {
    launch_ = progress.launch;
    blocks_done_ = progress.blocks_done;
    run_time_ = run_time;
  }
  const auto until_limit = static_cast<double>((limit_ - run_time).count());
  if (!progress.is_running || progress.blocks_done <= blocks_done_)
    return fmt::format("{}; limit in {}", describe(progress), rounded_time(until_limit));

  const double left = static_cast<double>((run_time - run_time_).count()) *
                      static_cast<double>(progress.blocks - progress.blocks_done) /
                      static_cast<double>(progress.blocks_done - blocks_done_);
  progress.steps = 0;  // The blocks show that it moves, and the line is short of room.
  return fmt::format("{}; about {} left{}", describe(progress), rounded_time(left),
                     left > until_limit ? ", past the limit" : "");
}

}  // namespace casebook::workshop
