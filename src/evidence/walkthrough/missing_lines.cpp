#include "evidence/walkthrough/missing_lines.hpp"

#include <algorithm>

namespace casebook::evidence {
namespace {

bool lacks_lines(const Frames& frames) {
  return !frames.empty() &&
         std::ranges::all_of(frames, [](const Frame& frame) { return frame.line == 0; });
}

}  // namespace

const Frame* kernel_without_lines(const Site& site) {
  if (!lacks_lines(site.device_frames)) return nullptr;
  const auto has_lines = [](const RelatedPlace& place) {
    return place.role == RelatedPlace::Role::other_access && !lacks_lines(place.frames);
  };
  if (std::ranges::any_of(site.related, has_lines)) return nullptr;
  const Frame& outermost = site.device_frames.back();
  const bool is_named = !outermost.function.empty() && !outermost.function.starts_with("__assert");
  return is_named ? &outermost : nullptr;
}

std::string line_information_warning(const Finding& finding, const FrameJudge& judge) {
  const Site& site = *finding.site;
  if (judge.user_frame(finding) != nullptr) {
    if (kernel_without_lines(site) == nullptr) return "";
    return "The kernel has no line information, so the marked line is its launch. Build it with "
           "nvcc -lineinfo, then run again.";
  }
  const Frame* const fault = fault_frame(finding);
  if (fault != nullptr && fault->line == 0) {
    return "The log has no line information. Build with nvcc -lineinfo (and -g for host lines), "
           "then run again.";
  }
  if (site.host_frames.empty()) return "";
  return "No frame has a line in your own code. Build with -g -lineinfo to get the caller's line.";
}

}  // namespace casebook::evidence
