#include "simulator/runtime/log_reporter.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "evidence/graph_replay.hpp"
#include "evidence/simulator_log.hpp"
#include "simulator/checks/places.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace casebook::simulator {
namespace {

int open_log(const std::string& path, bool appends) {
  if (path.empty()) return STDERR_FILENO;
  const int descriptor =
      open(path.c_str(), O_WRONLY | O_CREAT | (appends ? 0 : O_TRUNC) | O_APPEND | O_CLOEXEC, 0666);
  if (descriptor < 0) {
    throw EnvironmentError(
        fmt::format("cannot write the log {}: {}", printable_line(path), std::strerror(errno)));
  }
  return descriptor;
}

}  // namespace

LogReporter::LogReporter(const Settings& settings)
    : descriptor_(open_log(settings.log_path, settings.appends)),
      print_limit_(settings.print_limit),
      tool_(settings.tool),
      memcheck_(settings.memcheck) {
  append(evidence::simulator_log::start_line(program_judge().harness, settings.trace,
                                             settings.schedule, settings.tool));
}

bool LogReporter::admit() { return !is_muted_ && (++errors_ <= print_limit_ || print_limit_ == 0); }

void LogReporter::report(const evidence::Finding& finding) {
  if (auto seen = evidence::as_seen_by(tool_, finding, memcheck_)) {
    const auto site = std::make_shared<evidence::Site>(*seen->site);
    evidence::relate_captures_and_replays(*site);
    seen->site = site;
    append(evidence::simulator_log::finding_line(*seen));
  } else {
    --errors_;  // It was admitted before its kind was known.
  }
}

void LogReporter::remark(const evidence::facts::UnfencedReader& reader) {
  if (is_muted_ || tool_ != evidence::Tool::simulator) return;
  append(evidence::simulator_log::remark_line(reader));
}

evidence::Frames LogReporter::host_frames(const HostStack& stack) {
  return symbolizer_.frames(stack);
}

void LogReporter::report_unsupported(const std::string& what, const evidence::Frame& where) {
  append(evidence::simulator_log::unsupported_line(what, where));
}

void LogReporter::report_bad_request(const std::string& what) {
  append(evidence::simulator_log::unsupported_line(what, {}, true));
}

void LogReporter::report_partial(const std::string& sentence) {
  if (partial_.insert(sentence).second) append(evidence::simulator_log::partial_line(sentence));
}

void LogReporter::report_target(const std::string& target) {
  if (targets_.insert(target).second) append(evidence::simulator_log::target_line(target));
}

void LogReporter::report_notice(const std::string& sentence) {
  append(evidence::simulator_log::notice_line(sentence));
}

void LogReporter::write_summary(bool schedule_can_matter) {
  // A summary says that the log is whole.
  if (!lost_a_line_) append(evidence::simulator_log::summary_line(errors_, schedule_can_matter));
}

void LogReporter::append(std::string_view line) {
  while (!line.empty() && !lost_a_line_) {
    const ssize_t written = write(descriptor_, line.data(), line.size());
    if (written >= 0) {
      line.remove_prefix(written);
    } else if (errno != EINTR) {
      lost_a_line_ = true;
      std::perror("casebook simulator: cannot write the log");
    }
  }
}

}  // namespace casebook::simulator
