#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <unordered_map>
#include <vector>

#include "evidence/recording/request.hpp"
#include "simulator/recorder/block_recorder.hpp"
#include "simulator/recorder/finding_tap.hpp"

namespace casebook::simulator::recorder {

/// Follows a whole run: finds the block that was asked for, has it recorded, and says when the
/// program may stop. It must be the machine's last observer of those that report findings.
class Session final : public Observer, public FindingTap::Listener {
 public:
  using LineOf = std::function<Line(const HostStack&)>;
  /// What it needs of the runtime.
  struct Host {
    Symbolize symbolize;
    std::function<rec::Streams(const LineOf&)> streams;
    std::function<void(const std::string&)> report_partial;
    /// A trace may want to be told when that visit is over.
    std::optional<Id> awaited_visit;
    std::function<void(const Block&)> on_awaited_visit;
  };

  Session(rec::Request request, Machine& machine, Host host);

  /// Lists a launch as it is issued, and returns its number. Its kernel must be decoded.
  Id issue(const Launch& launch, const HostStack& stack);
  bool is_wanted(Id launch) const { return launch == wanted_; }
  /// The API function whose work begins.
  void begin_work(const char* call) { call_ = call; }
  /// `run_as_usual` may run the launch as a sample.
  Outcome run(Launch launch, Id number, bool is_sampled,
              const std::function<Outcome(const Launch&)>& run_as_usual);
  /// Whether the program should be stopped now.
  bool is_done() const { return is_done_; }
  /// Writes the file. A block that is under way is recorded no further.
  void save();

  bool is_past_fault() const override;
  bool wants_another() override;
  void on_finding(const evidence::Finding& finding, FindingTap::Origin origin) override;

  void on_host_access(const HostAccess& access) override;
  void on_launch_begin(const Launch& launch) override;
  void on_launch_end(const Launch& launch, Outcome outcome) override;
  void on_progress(const Launch& launch, std::uint64_t steps) override;
  void on_block_begin(const Block& block) override;
  void on_block_end(const Block& block) override;
  void on_access(const MemoryAccess& access) override;
  void on_copy_start(const AsyncCopy& copy) override;
  void on_bad_access(const BadAccess& bad) override;
  void on_barrier(const Block& block, std::span<const Arrival> arrivals) override;
  void on_warp_sync(const Warp& warp, std::span<const Strand> strands, LaneMask members,
                    LaneMask mask) override;
  void on_abort(const Abort& abort) override;
  void on_stall(const Stall& stall) override;
  bool watches(const Warp& warp) override { return is_recorded(warp); }
  void before_instruction(const Warp& warp, const Instruction& instruction,
                          LaneMask lanes) override;
  void after_instruction(const Warp& warp, const Instruction& instruction, LaneMask lanes) override;

 private:
  bool is_recorded(const Warp& warp) const { return &warp.block() == block_; }
  bool awaits_block() const { return running_ == wanted_ && wanted_ != none && !recorder_; }
  bool is_searching() const;
  bool matches_request(const Launch& launch, const rec::Launch& listed);
  Id launch_of(const evidence::Finding& finding);
  void leave_block(bool has_ended);
  /// Returns whether the run has gone on for long enough.
  bool spend(std::uint64_t steps);
  [[noreturn]] void stop_launch();

  const rec::Request request_;
  Machine& machine_;
  Host host_;
  rec::Recording out_;
  Lines lines_{out_.files};
  WriteLog writes_{lines_, host_.symbolize};
  std::unordered_map<const Function*, rec::Launch> kernels_;
  std::optional<BlockRecorder> recorder_;

  std::uint32_t matches_ = 0;  ///< launches of the kernel that was asked for
  Id wanted_ = none;
  Index3 wanted_block_{};
  const Block* block_ = nullptr;  ///< the recorded one, while it runs
  bool has_ended_ = false;
  bool has_skipped_ = false;
  bool skips_ = false;  ///< to the wanted block, once the running one ends
  bool is_done_ = false;
  bool has_news_ = false;  ///< that the file lacks

  const char* call_ = "";
  Id running_ = none;
  std::vector<Id> finished_;
  Index3 newest_block_{};
  std::uint64_t blocks_begun_ = 0;
  std::uint64_t launch_steps_ = 0;
  std::uint64_t steps_at_newest_block_ = 0;
  std::uint64_t spent_ = 0;  ///< since the block was recorded, or the search ended
  unsigned unlogged_findings_ = 0;
};

}  // namespace casebook::simulator::recorder
