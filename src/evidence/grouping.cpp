#include "evidence/grouping.hpp"

#include <algorithm>
#include <map>
#include <tuple>
#include <utility>

namespace casebook::evidence {
namespace {

/// The errors that spoil the context, so that every later call returns them.
bool is_sticky_error(const ApiError& error) {
  constexpr int sticky[] = {700, 702, 710, 714, 715, 716, 717, 718, 719};
  // Before CUDA 10.1 they had other numbers.
  return std::find(std::begin(sticky), std::end(sticky), error.code) != std::end(sticky) ||
         error.name == "cudaErrorLaunchFailure" || error.name == "cudaErrorIllegalAddress" ||
         error.name == "cudaErrorAssert";
}

/// Tells the findings that only follow from earlier ones.
class Aftermath {
 public:
  bool explains(const Finding& finding) {
    const std::optional<ApiError>& error = finding.site->api_error;
    if (finding.kind == Kind::leak) return context_lost_;
    if (!error && finding.site->title.starts_with("CUDA API Error: Sticky error detected")) {
      return std::exchange(context_lost_, true) || faulted_;
    }
    if (!error) {
      faulted_ = faulted_ || finding.kind != Kind::api_error;
      context_lost_ = context_lost_ || ends_kernel(finding.kind);
      return false;
    }
    const bool asks_again = error->code == last_code_ && (error->call == "cudaGetLastError" ||
                                                          error->call == "cudaPeekAtLastError");
    last_code_ = error->code;
    if (!is_sticky_error(*error)) return asks_again;
    const bool follows = faulted_ || context_lost_;
    context_lost_ = true;
    return follows;
  }

 private:
  static bool ends_kernel(Kind kind) {
    return kind == Kind::out_of_bounds || kind == Kind::misaligned || kind == Kind::assertion ||
           kind == Kind::trap;
  }

  bool faulted_ = false;
  bool context_lost_ = false;
  int last_code_ = 0;
};

/// Follow-on, kind, access, API error, file or function, line, the fault's line, title.
using GroupKey =
    std::tuple<bool, Kind, std::optional<Access>, int, std::string, int, int, std::string>;

GroupKey group_key(const Finding& finding, bool follow_on, const FrameJudge& judge) {
  const Site& site = *finding.site;
  const int code = site.api_error ? site.api_error->code : 0;
  if (follow_on) return {true, finding.kind, {}, code, "", 0, 0, ""};
  const Frame* const fault = fault_frame(finding);
  const Frame* const user = judge.user_frame(finding);
  const Frame* const frame = user != nullptr ? user : fault;
  std::string where = site.api_error ? site.api_error->call : "";
  if (frame != nullptr) where += frame->file.empty() ? frame->function : frame->file;
  const bool is_known_by_title = finding.kind == Kind::other || finding.kind == Kind::barrier ||
                                 (finding.kind == Kind::api_error && !site.api_error);
  return {false,
          finding.kind,
          finding.kind == Kind::race ? std::nullopt : finding.access,
          code,
          where,
          frame != nullptr ? frame->line : 0,
          fault != nullptr ? fault->line : 0,
          is_known_by_title ? site.title : ""};
}

}  // namespace

std::vector<Group> group_findings(std::span<const Finding> findings, const FrameJudge& judge) {
  std::vector<Group> groups;
  std::map<GroupKey, std::size_t> by_key;
  // A flood shares its sites, so the frames of each are judged once.
  std::map<std::tuple<const Site*, Kind, std::optional<Access>, bool>, std::size_t> by_site;
  Aftermath aftermath;
  for (std::size_t index = 0; index < findings.size(); ++index) {
    const Finding& finding = findings[index];
    const bool follow_on = aftermath.explains(finding);
    const auto [known, is_new] =
        by_site.try_emplace({finding.site.get(), finding.kind, finding.access, follow_on});
    if (is_new) {
      known->second =
          by_key.try_emplace(group_key(finding, follow_on, judge), groups.size()).first->second;
      if (known->second == groups.size()) groups.push_back({.follow_on = follow_on});
    }
    groups[known->second].members.push_back(index);
  }
  std::stable_partition(groups.begin(), groups.end(),
                        [](const Group& group) { return !group.follow_on; });
  return groups;
}

}  // namespace casebook::evidence
