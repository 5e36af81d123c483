#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "simulator/machine/machine.hpp"
#include "simulator/runtime/log_reporter.hpp"

namespace casebook::simulator {

/// Runs launches in part between `begin` and `end`, for a program whose input is too large to
/// simulate. Nothing is judged that could depend on what was left out.
class Sampler final : public Observer {
 public:
  /// Part of the export table, so its layout is fixed. Blocks are those of the sampled launches.
  struct Summary {
    std::uint64_t launches = 0;
    std::uint64_t sampled_launches = 0;
    std::uint64_t skipped_launches = 0;
    std::uint64_t sampled_copies = 0;
    std::uint64_t blocks = 0;
    std::uint64_t blocks_run = 0;
    std::uint64_t blocks_cut = 0;
    std::uint64_t reported_blocks_run = 0;
  };
  /// Ends by their beginnings, in bytes from an allocation's start. None touches another.
  using Stretches = std::map<std::uint64_t, std::uint64_t>;

  Sampler(Machine& machine, LogReporter& reporter) : machine_(machine), reporter_(reporter) {}

  bool is_active() const { return is_active_; }
  void begin(std::vector<Index3> reported_blocks);
  Summary end();
  /// In place of both, for a program that knows nothing of samples: its launches run whole while
  /// they fit the budget, and the log says if one did not.
  void cover_program(std::uint64_t budget, std::optional<Index3> reported_block);

  /// In place of Machine::run, while it is active.
  Outcome run(Launch launch);
  /// Told of each row of a copy while it is active; null is pageable host memory. Returns whether
  /// it has made the copy itself, which it does for a huge one: of just the bytes that were
  /// written.
  bool copy(const Allocation* to, std::uint64_t to_offset, const Allocation* from,
            std::uint64_t from_offset, std::uint64_t size);

  /// The bytes to which the last sample gave their final values.
  Stretches written(const Allocation& allocation) const;

  bool allows_fast_path() const override { return !is_active_; }
  void on_access(const MemoryAccess& access) override;

 private:
  struct Contents {
    Stretches written;
    bool has_holes = false;   ///< blocks that were left out would have written more of it
    bool is_unsure = false;   ///< they might have changed what was written, too
    bool is_written = false;  ///< by the running launch, as is the next
    bool is_read = false;
  };

  void lose_track();
  void report_first_sample(const Launch& launch, const BlockSample& sample);

  Machine& machine_;
  LogReporter& reporter_;
  bool is_attached_ = false;
  BlockSample* running_ = nullptr;
  bool is_active_ = false;
  bool covers_program_ = false;
  bool has_lost_track_ = false;
  std::vector<Index3> reported_blocks_;
  std::uint64_t steps_left_ = 0;
  Summary summary_;
  std::map<const Allocation*, Contents> contents_;
};

/// Blocks that were left out would have written somewhere, so no later read may be blamed.
void assume_all_written(Machine& machine, const HostStack& stack);

}  // namespace casebook::simulator
