#include "evidence/gate/suppression.hpp"

#include <algorithm>
#include <cctype>
#include <span>

#include "evidence/file_name.hpp"
#include "evidence/frame_judge.hpp"
#include "evidence/function_name.hpp"
#include "support/demangle.hpp"
#include "support/text.hpp"

namespace casebook::evidence {
namespace {

using FramePatterns = std::span<const FramePattern>;

/// `void ns::k<int>` for `void ns::k<int>(int*) const`, as the XML names a function.
std::string_view without_parameters(std::string_view function) {
  const std::size_t close = function.rfind(')');
  int depth = 0;
  for (std::size_t at = close + 1; at-- > 0;) {
    depth += function[at] == ')' ? 1 : function[at] == '(' ? -1 : 0;
    if (depth == 0) return function.substr(0, at);
  }
  return function;
}

/// Text, XML and the simulator each spell a name in their own way.
bool names_function(const Pattern& pattern, const std::string& function) {
  if (pattern.matches(function)) return true;
  const std::string qualified = qualified_name(function);
  constexpr std::size_t longest_symbol = 4096;
  const std::string plain = function.size() > longest_symbol ? function : demangle_symbol(function);
  return pattern.matches(without_parameters(plain)) || pattern.matches(qualified) ||
         pattern.matches(std::string_view(qualified).substr(qualified.rfind(':') + 1));
}

/// What a log of one back end can show of a frame.
struct FrameMatcher {
  Backend backend;

  bool fits(const FramePattern& pattern, const Frame& frame) const {
    // A program is built under another name for the simulator, and a paste may lose its modules.
    const bool skips_module = pattern.function && (backend == Backend::cpu || frame.module.empty());
    return (!pattern.file || pattern.file->matches(base_name(frame.file))) &&
           (!pattern.module || skips_module || pattern.module->matches(base_name(frame.module))) &&
           (!pattern.function || names_function(*pattern.function, frame.function));
  }

  /// One by one from the innermost; the stack may go on.
  bool start(FramePatterns patterns, std::span<const Frame> frames) const {
    return patterns.size() <= frames.size() &&
           std::equal(patterns.begin(), patterns.end(), frames.begin(),
                      [this](const FramePattern& p, const Frame& f) { return fits(p, f); });
  }

  bool fits(const AccessPattern& pattern, std::optional<Access> access,
            const Frames& frames) const {
    return (!pattern.access || pattern.access == access) &&
           fits(pattern.where, frames.empty() ? Frame{} : frames.front());
  }
};

bool mentions(const std::optional<Pattern>& pattern, std::string_view part) {
  return pattern && contains(pattern->text(), part);
}

/// `cudaMalloc`, `cuMemcpyDtoH.*`, `cudaError cudaMalloc<float>`
bool names_a_cuda_call(const FramePattern& frame) {
  if (!frame.function) return false;
  const std::string_view name = frame.function->text();
  const std::size_t after = name.starts_with("cuda") ? 4 : name.starts_with("cu") ? 2 : name.size();
  return after < name.size() &&
         (std::isupper(static_cast<unsigned char>(name[after])) != 0 || name[after] == '.');
}

bool is_in_cuda(const FramePattern& frame) {
  const bool says_nothing =
      (!frame.function || frame.function->text() == ".*") && !frame.file && !frame.module;
  return says_nothing || names_a_cuda_call(frame) || mentions(frame.module, "libcuda") ||
         mentions(frame.module, "nvcuda") || mentions(frame.function, "libcudart") ||
         mentions(frame.function, "__cuda") || mentions(frame.function, "__device_stub");
}

bool is_before_main(const FramePattern& frame) {
  return mentions(frame.module, "libc.so") || mentions(frame.function, "__libc_start") ||
         (frame.function && frame.function->text() == "_start");
}

/// The XML has every frame. Text since 2025.1, and the simulator, leave out CUDA's own at one end
/// and the C library's at the other.
bool fits_host_stack(const Suppression& rule, const Site& site, const FrameMatcher& matcher) {
  const std::span<const Frame> frames = site.host_frames;
  FramePatterns rest = rule.host_frames;
  if (matcher.start(rest, frames)) return true;
  while (!rest.empty() && is_before_main(rest.back())) rest = rest.first(rest.size() - 1);
  if (!rest.empty() && matcher.start(rest, frames)) return true;
  const std::string_view innermost = frames.empty() ? "" : base_name(frames[0].module);
  if (innermost.starts_with("libcuda.") || innermost.starts_with("nvcuda")) return false;

  const FramePatterns unseen(rest.begin(), std::ranges::find_if_not(rest, is_in_cuda));
  rest = rest.subspan(unseen.size());
  if (rest.empty()) {
    // A rule for one of CUDA's calls must not turn into a rule for all.
    const auto is_this_call = [&](const FramePattern& frame) {
      return site.api_error && frame.function && frame.function->matches(site.api_error->call);
    };
    return rule.call || rule.fault.where.function || std::ranges::any_of(unseen, is_this_call) ||
           std::ranges::none_of(unseen, names_a_cuda_call);
  }
  // After a stub comes the kernel's host function, unless that was inlined.
  const bool may_skip_one =
      rest.size() > 1 && !unseen.empty() && mentions(unseen.back().function, "__device_stub");
  const std::vector<FrameRole> roles = FrameJudge{}.host_roles(site);
  for (std::size_t first = 0; first < frames.size(); ++first) {
    if (matcher.start(rest, frames.subspan(first))) return true;
    if (may_skip_one && matcher.start(rest.subspan(1), frames.subspan(first))) return true;
    if (roles[first] == FrameRole::user) break;
  }
  return false;
}

bool fits_race(const Suppression& rule, const Finding& finding, const FrameMatcher& matcher) {
  const Site& site = *finding.site;
  std::vector<const RelatedPlace*> others;
  for (const RelatedPlace& place : site.related) {
    if (place.role == RelatedPlace::Role::other_access) others.push_back(&place);
  }
  const auto fits_other = [&](const AccessPattern& pattern, const RelatedPlace* place) {
    return matcher.fits(pattern, place->access, place->frames);
  };
  const bool fits_first = matcher.fits(rule.fault, finding.access, site.device_frames);
  const bool is_one_pair = matcher.backend == Backend::cpu || finding.thread;
  if (!is_one_pair || others.size() != 1) {
    return fits_first && (rule.other_accesses.empty() ||
                          std::ranges::equal(rule.other_accesses, others, fits_other));
  }
  // Racecheck's analysis sums up pairs such as this, whichever of the two came first.
  const auto is_listed = [&](std::optional<Access> access, const Frames& frames) {
    return rule.other_accesses.empty() ||
           std::ranges::any_of(rule.other_accesses, [&](const AccessPattern& pattern) {
             return matcher.fits(pattern, access, frames);
           });
  };
  return (fits_first && is_listed(others[0]->access, others[0]->frames)) ||
         (fits_other(rule.fault, others[0]) && is_listed(finding.access, site.device_frames));
}

Suppression::Subject subject_of_finding(const Finding& finding) {
  using enum Suppression::Subject;
  if (finding.kind == Kind::api_error) return failed_call;
  if (finding.kind == Kind::race) return race;
  if (finding.kind == Kind::leak) return leak;
  if (finding.kind != Kind::uninitialized) return nothing;
  return finding.site->device_frames.empty() ? uninitialized_copy : uninitialized_read;
}

bool fits_index(const Suppression::IndexPattern& pattern, const std::optional<Index3>& index) {
  for (std::size_t axis = 0; axis < pattern.size(); ++axis) {
    if (pattern[axis] && (!index || pattern[axis] != (*index)[axis])) return false;
  }
  return true;
}

}  // namespace

bool Suppression::matches_place(const Finding& finding, Backend backend) const {
  if (subject == Subject::nothing || subject != subject_of_finding(finding)) return false;
  const Site& site = *finding.site;
  if (call || error_code || error_name) {
    const std::optional<ApiError>& error = site.api_error;
    if (!error || (call && !call->matches(error->call)) ||
        (error_code && *error_code != static_cast<std::uint64_t>(error->code)) ||
        (error_name && !error_name->matches(error->name))) {
      return false;
    }
  }
  const FrameMatcher matcher{backend};
  const std::span<const Frame> device = site.device_frames;
  return (subject == Subject::race ? fits_race(*this, finding, matcher)
                                   : matcher.fits(fault, finding.access, site.device_frames)) &&
         matcher.start(device_callers, device.subspan(device.empty() ? 0 : 1)) &&
         fits_host_stack(*this, site, matcher);
}

bool Suppression::matches_numbers(const Finding& finding) const {
  return (!size || size == finding.size) && fits_index(thread, finding.thread) &&
         fits_index(block, finding.block);
}

}  // namespace casebook::evidence
