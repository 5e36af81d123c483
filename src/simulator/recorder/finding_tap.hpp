#pragma once

#include <cstdint>

#include "simulator/checks/reporter.hpp"

namespace casebook::simulator::recorder {

/// Passes findings on, and shows them to a recording if there is one.
class FindingTap final : public Reporter {
 public:
  enum class Origin : std::uint8_t { kernel, streams };

  class Listener {
   public:
    virtual ~Listener() = default;
    /// Whether threads run that a GPU would have stopped. What they do is kept out of the log.
    virtual bool is_past_fault() const = 0;
    /// Asked of a finding that the log will not have.
    virtual bool wants_another() = 0;
    virtual void on_finding(const evidence::Finding& finding, Origin origin) = 0;
  };

  FindingTap(Reporter& next, Origin origin) : next_(next), origin_(origin) {}
  void attach(Listener& listener) { listener_ = &listener; }

  bool admit() override {
    if (listener_ == nullptr) return next_.admit();
    is_for_log_ = !listener_->is_past_fault() && next_.admit();
    return is_for_log_ || listener_->wants_another();
  }
  void report(const evidence::Finding& finding) override {
    if (is_for_log_) next_.report(finding);
    if (listener_ != nullptr) listener_->on_finding(finding, origin_);
  }
  void remark(const evidence::facts::UnfencedReader& reader) override { next_.remark(reader); }
  evidence::Frames host_frames(const HostStack& stack) override { return next_.host_frames(stack); }

 private:
  Reporter& next_;
  Origin origin_;
  Listener* listener_ = nullptr;
  bool is_for_log_ = true;
};

}  // namespace casebook::simulator::recorder
