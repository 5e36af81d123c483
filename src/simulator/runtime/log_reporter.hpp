#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <string_view>

#include "simulator/checks/reporter.hpp"
#include "simulator/runtime/host_stack.hpp"
#include "simulator/runtime/settings.hpp"

namespace casebook::simulator {

/// Writes the simulator's log, unbuffered, so that a crash or a time-out loses no line.
class LogReporter final : public Reporter {
 public:
  /// Throws EnvironmentError.
  explicit LogReporter(const Settings& settings);

  bool admit() override;
  void report(const evidence::Finding& finding) override;
  void remark(const evidence::facts::UnfencedReader& reader) override;
  evidence::Frames host_frames(const HostStack& stack) override;

  void report_unsupported(const std::string& what, const evidence::Frame& where);
  void report_bad_request(const std::string& what);
  /// Says what the run leaves out, once for each sentence.
  void report_partial(const std::string& sentence);
  /// Says how the run failed, where its tool has no finding for that.
  void report_notice(const std::string& sentence);
  void report_target(const std::string& target);
  void write_summary(bool schedule_can_matter);
  std::uint64_t errors() const { return errors_; }
  /// While muted, errors are neither counted nor written.
  void set_muted(bool muted) { is_muted_ = muted; }

 private:
  void append(std::string_view line);

  int descriptor_;
  bool is_muted_ = false;
  bool lost_a_line_ = false;
  std::uint64_t print_limit_;
  evidence::Tool tool_;
  evidence::MemcheckOptions memcheck_;
  std::uint64_t errors_ = 0;
  std::set<std::string> partial_;
  std::set<std::string> targets_;
  Symbolizer symbolizer_;
};

}  // namespace casebook::simulator
