#include "evidence/walkthrough/readable_log.hpp"

#include <fmt/format.h>

#include "evidence/function_name.hpp"
#include "evidence/names.hpp"
#include "evidence/walkthrough/run_wording.hpp"
#include "evidence/walkthrough/wording.hpp"

namespace casebook::evidence {
namespace {

std::string logged_frames(std::string_view label, const Frames& frames) {
  std::string text;
  for (const Frame& frame : frames) {
    text += fmt::format("        {}: {}{}\n", label, short_name(frame.function),
                        frame.line > 0 ? fmt::format(" in {}:{}", frame.file, frame.line) : "");
  }
  return text;
}

std::string logged_record(const Finding& finding, const FrameJudge& judge) {
  const Site& site = *finding.site;
  std::string text;
  for (const std::string& line : finding_lines(finding, judge)) {
    text += (text.empty() ? "" : "    ") + line + '\n';
  }
  if (site.launch) {
    text += fmt::format("    in a launch of blocks {}, threads {}\n",
                        format_index(site.launch->grid), format_index(site.launch->block));
  }
  return text + logged_frames("Device frame", site.device_frames) +
         logged_frames("Host frame", site.host_frames);
}

}  // namespace

std::string readable_log(const Run& run, const FrameJudge& judge) {
  constexpr std::size_t most_records = 200;
  std::string text = produced_by(run) + "\n\n";
  for (std::size_t index = 0; index < std::min(run.findings.size(), most_records); ++index) {
    text += logged_record(run.findings[index], judge) + '\n';
  }
  if (run.findings.size() > most_records) {
    text += fmt::format("[{} more records]\n", run.findings.size() - most_records);
  }
  for (const std::string& remark : run.remarks) text += remark + '\n';
  for (const std::string& caveat : run_caveats(run)) text += caveat + '\n';
  return text + run_summary(run) + '\n';
}

}  // namespace casebook::evidence
