#pragma once

#include <chrono>
#include <string>
#include <utility>

#include "evidence/simulator_progress.hpp"
#include "simulator/machine/observer.hpp"

namespace casebook::simulator {

/// Keeps a file up to date with how far the program has come. It goes by the clock, so it is kept
/// apart from the log, which is the same in every run.
class ProgressFile final : public Observer {
 public:
  /// With an empty path it writes nothing.
  explicit ProgressFile(std::string path) : path_(std::move(path)) {}

  bool allows_fast_path() const override { return true; }
  bool sees_accesses() const override { return false; }
  void on_launch_begin(const Launch& launch) override;
  void on_block_end(const Block&) override { ++progress_.blocks_done; }
  void on_progress(const Launch& launch, std::uint64_t steps) override;
  void on_fast_progress(const Launch& launch, std::uint64_t blocks, std::uint64_t steps) override {
    progress_.blocks_done = blocks;
    on_progress(launch, steps);
  }
  void on_launch_end(const Launch& launch, Outcome) override;

 private:
  bool is_due() const;
  void write(const Launch& launch);

  std::string path_;
  evidence::SimulatorProgress progress_;
  std::chrono::steady_clock::time_point written_at_ = std::chrono::steady_clock::now();
};

}  // namespace casebook::simulator
