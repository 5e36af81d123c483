#include "evidence/timeline/timelines.hpp"

#include <algorithm>
#include <variant>

#include "evidence/facts/trace_facts.hpp"
#include "evidence/timeline/stream_rows.hpp"
#include "evidence/timeline/warp_stages.hpp"

namespace casebook::evidence {
namespace {

template <typename... Events>
bool is_traced_as(const Finding& finding) {
  const auto& traced = finding.site->facts;
  return traced != nullptr && (std::holds_alternative<Events>(traced->event) || ...);
}

}  // namespace

std::optional<TimelinePicture> timeline_of(const Finding& finding, const recording::Stored& stored,
                                           const TimelineOptions& options) {
  if (finding.kind == Kind::use_after_free ||
      is_traced_as<facts::StreamRace, facts::UsedBeforeAllocation, facts::HostRace>(finding)) {
    if (timeline::clashes_of(*stored).empty()) return std::nullopt;
    return stream_timeline(*stored, options);
  }
  if (finding.kind != Kind::race && finding.kind != Kind::barrier && finding.kind != Kind::deadlock)
    return std::nullopt;
  const bool is_recorded = std::ranges::any_of(stored->faults, [&](const recording::Fault& fault) {
    return fault.kind == finding.kind && timeline::is_about_order(fault);
  });
  return is_recorded ? warp_timeline(*stored, options) : std::nullopt;
}

}  // namespace casebook::evidence
