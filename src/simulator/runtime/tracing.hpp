#pragma once

#include <memory>

#include "simulator/checks/reporter.hpp"

namespace casebook::simulator {

class Runtime;

namespace tracer {
class Session;
}

/// The runtime's side of a trace. Unless the settings ask for one, it only passes findings on.
class RunTracing final : public Reporter {
 public:
  RunTracing(Runtime& runtime, Reporter& next);
  ~RunTracing() override;

  /// The checks must be attached to the machine already.
  void start();
  /// Null unless the run is traced.
  tracer::Session* session() const { return session_.get(); }

  bool admit() override;
  void report(const evidence::Finding& finding) override;
  void remark(const evidence::facts::UnfencedReader& reader) override { next_.remark(reader); }
  evidence::Frames host_frames(const HostStack& stack) override { return next_.host_frames(stack); }

  /// For a call that failed, which waits for no work.
  void report_call(const evidence::Finding& finding);

 private:
  [[noreturn]] void conclude(const evidence::Finding& finding);

  Runtime& runtime_;
  Reporter& next_;
  std::unique_ptr<tracer::Session> session_;
};

}  // namespace casebook::simulator
