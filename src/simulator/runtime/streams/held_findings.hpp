#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "simulator/checks/reporter.hpp"

namespace casebook::simulator {

/// Work that overtakes its producer reads stale or unwritten memory, and may fault on it. Those
/// findings wait here until the overtaken work has run, so that their cause, the race, comes first.
class HeldFindings final : public Reporter {
 public:
  explicit HeldFindings(Reporter& log) : log_(log) {}

  bool admit() override { return log_.admit(); }
  evidence::Frames host_frames(const HostStack& stack) override { return log_.host_frames(stack); }
  void remark(const evidence::facts::UnfencedReader& reader) override { log_.remark(reader); }
  void report(const evidence::Finding& finding) override {
    if (overtaker_ == 0) return log_.report(finding);
    held_.push_back(finding);
    latest_overtaker_ = std::max(latest_overtaker_, overtaker_);
  }

  /// The tick of the running work if earlier work is still queued; else 0.
  void set_overtaker(std::uint64_t tick) { overtaker_ = tick; }
  /// All work up to this tick has run.
  void release(std::uint64_t tick) {
    if (tick < latest_overtaker_) return;
    for (const evidence::Finding& finding : held_) log_.report(finding);
    held_.clear();
  }

 private:
  Reporter& log_;
  std::uint64_t overtaker_ = 0;
  std::uint64_t latest_overtaker_ = 0;
  std::vector<evidence::Finding> held_;
};

}  // namespace casebook::simulator
