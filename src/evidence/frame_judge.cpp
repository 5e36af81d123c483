#include "evidence/frame_judge.hpp"

#include <algorithm>

#include "evidence/file_name.hpp"
#include "evidence/function_name.hpp"
#include "evidence/library_names.hpp"
#include "evidence/python_frames.hpp"
#include "support/text.hpp"

namespace casebook::evidence {
namespace {

// `kernel<<<...>>>()` calls a host function that nvcc gives the kernel's name and line. That calls
// a `__device_stub_`, which calls the runtime. An optimised build inlines the first away, and
// Compute Sanitizer's text leaves out the second.

bool is_device_stub(const Frame& frame) {
  return contains(frame.function, "__device_stub_") || contains(frame.file, ".stub.c") ||
         base_name(frame.file).starts_with("tmpxft_");
}

std::string unqualified_name(const Frame& frame) {
  const std::string name = qualified_name(frame.function);
  return name.substr(name.rfind(':') + 1);
}

/// The stub's name holds the kernel's, mangled. That of a template's wrapper ends in it.
bool is_stub_of(const Frame& stub, const Frame& caller) {
  if (!contains(stub.function, "__device_stub_")) return false;
  const std::string name = unqualified_name(caller);
  return !name.empty() && (contains(stub.function, std::to_string(name.size()) + name) ||
                           unqualified_name(stub).ends_with("__device_stub_" + name));
}

/// Whether the line lies between a `__global__` and the body of the function of that name.
bool is_in_kernel_heading(const Frame& frame, std::string_view source) {
  std::string_view rest = source;
  for (int line = 1; line < frame.line && !rest.empty(); ++line) take_line(rest);
  const std::size_t line_start = source.size() - rest.size();
  const std::string_view so_far = source.substr(0, source.find('\n', line_start));
  const std::size_t heading = so_far.rfind("__global__");
  return heading != std::string_view::npos && so_far.find_first_of("{;", heading) >= line_start &&
         contains(so_far.substr(heading), unqualified_name(frame));
}

/// nvcc appends its functions to the file, so one lies after its caller in the program although its
/// line comes first. So may a template, and anything that an optimised `main` calls.
bool is_appended_to_file(const Frame& frame, const Frame& caller) {
  return frame.file == caller.file && frame.line < caller.line && caller.offset != 0 &&
         frame.offset > caller.offset && !contains(short_name(frame.function), "<") &&
         qualified_name(caller.function) != "main";
}

/// Whether the first host frame, with no stub inside it, is shown to be a kernel's host function.
bool starts_in_kernel_function(const Site& site, const FrameJudge& judge) {
  if (site.host_frames.size() < 2) return false;
  const Frame& first = site.host_frames.front();
  if (!site.device_frames.empty()) {
    return qualified_name(first.function) == qualified_name(site.device_frames.back().function);
  }
  const bool is_of_a_launch = site.api_error ? site.api_error->call == "cudaLaunchKernel"
                                             : site.title.starts_with("Use-after-free");
  if (!is_of_a_launch) return false;
  const std::string* const source = judge.source_of ? judge.source_of(first.file) : nullptr;
  return source != nullptr ? is_in_kernel_heading(first, *source)
                           : is_appended_to_file(first, site.host_frames[1]);
}

bool is_in_any(const Frame& frame, const std::vector<std::string>& files) {
  return std::any_of(files.begin(), files.end(), [&](const std::string& file) {
    return shared_path_end(file, frame.file) > 0;
  });
}

bool has_source(const Frame& frame, const FrameJudge& judge) {
  return !frame.file.empty() && judge.source_of && judge.source_of(frame.file) != nullptr;
}

/// Base names cannot tell the user's modules and extensions from installed ones. So only the script
/// is theirs, and whatever else they have the source of.
void keep_to_script(const Frames& frames, const FrameJudge& judge, std::vector<FrameRole>& roles) {
  const Script script(frames);
  for (std::size_t index = 0; index < frames.size(); ++index) {
    const Frame& frame = frames[index];
    if (roles[index] == FrameRole::user && !script.holds(frame) && !has_source(frame, judge)) {
      roles[index] = FrameRole::library;
    }
  }
}

/// Someone who launches a package's kernel from Python has only their script to look at.
std::vector<FrameRole> device_roles(const Site& site, const FrameJudge& judge) {
  std::vector<FrameRole> roles = judge.roles(site.device_frames);
  if (!is_python_backtrace(site.host_frames)) return roles;
  for (std::size_t index = 0; index < roles.size(); ++index) {
    const Frame& frame = site.device_frames[index];
    if (is_a_packages_kernel(frame) && !has_source(frame, judge)) roles[index] = FrameRole::library;
  }
  return roles;
}

/// Looks through stacks, in the order of their claim, for the user's frame.
class UserFrameSearch {
 public:
  explicit UserFrameSearch(const std::vector<std::string>& own_files) : own_files_(own_files) {}

  void look_in(const Frames& frames, const std::vector<FrameRole>& roles) {
    for (std::size_t index = 0; index < frames.size() && own_ == nullptr; ++index) {
      const Frame& frame = frames[index];
      if (roles[index] != FrameRole::user || frame.file.empty() || frame.line <= 0) continue;
      if (innermost_ == nullptr) innermost_ = &frame;
      if (is_in_any(frame, own_files_)) own_ = &frame;
    }
  }

  const Frame* found() const { return own_ != nullptr ? own_ : innermost_; }

 private:
  const std::vector<std::string>& own_files_;
  const Frame* own_ = nullptr;
  const Frame* innermost_ = nullptr;
};

const Frame* most_telling(const Frames& frames, const std::vector<FrameRole>& roles,
                          const std::vector<std::string>& own_files) {
  UserFrameSearch search(own_files);
  search.look_in(frames, roles);
  if (search.found() != nullptr || frames.empty()) return search.found();
  const auto users = std::find(roles.begin(), roles.end(), FrameRole::user);
  return &frames[users != roles.end() ? users - roles.begin() : 0];
}

}  // namespace

FrameRole FrameJudge::role(const Frame& frame) const {
  if (is_device_stub(frame)) return FrameRole::generated;
  if (has_library_name(frame)) return FrameRole::library;
  const bool is_of_any_package = frame.file == "__init__.py" ||
                                 is_installed_by_python(frame.file) ||
                                 is_installed_by_python(frame.module);
  if (is_of_any_package && !has_source(frame, *this)) return FrameRole::library;
  if (harness.empty() || is_in_any(frame, own_files)) return FrameRole::user;
  // A GPU's log has no folders, and an inlined function has no namespace.
  const bool in_harness = slashed_path(frame.file).starts_with("/" + harness + "/") ||
                          qualified_name(frame.function).starts_with(harness + "::");
  return in_harness ? FrameRole::harness : FrameRole::user;
}

std::vector<FrameRole> FrameJudge::roles(const Frames& frames) const {
  std::vector<FrameRole> result;
  result.reserve(frames.size());
  for (std::size_t index = 0; index < frames.size(); ++index) {
    const bool calls_its_stub = index > 0 && is_stub_of(frames[index - 1], frames[index]);
    result.push_back(calls_its_stub ? FrameRole::generated : role(frames[index]));
  }
  if (is_python_backtrace(frames)) keep_to_script(frames, *this, result);
  return result;
}

std::vector<FrameRole> FrameJudge::host_roles(const Site& site) const {
  std::vector<FrameRole> result = roles(site.host_frames);
  if (!result.empty() && result[0] == FrameRole::user && starts_in_kernel_function(site, *this)) {
    result[0] = FrameRole::generated;
  }
  return result;
}

const Frame* FrameJudge::user_frame(const Finding& finding) const {
  const Site& site = *finding.site;
  UserFrameSearch search(own_files);
  search.look_in(site.device_frames, device_roles(site, *this));
  // Either access of a race says more than the launch does, but not more than a copy's own line.
  if (site.device_frames.empty()) search.look_in(site.host_frames, host_roles(site));
  const bool has_no_frames = site.device_frames.empty() && site.host_frames.empty();
  for (const RelatedPlace& place : site.related) {
    if (search.found() != nullptr) break;
    if (has_no_frames || place.role == RelatedPlace::Role::other_access) {
      search.look_in(place.frames, roles(place.frames));
    }
  }
  if (!site.device_frames.empty()) search.look_in(site.host_frames, host_roles(site));
  return search.found();
}

const Frame* FrameJudge::user_frame(const Frames& frames) const {
  UserFrameSearch search(own_files);
  search.look_in(frames, roles(frames));
  return search.found();
}

const Frame* FrameJudge::telling_frame(const Frames& frames) const {
  return most_telling(frames, roles(frames), own_files);
}

const Frame* FrameJudge::telling_host_frame(const Site& site) const {
  return most_telling(site.host_frames, host_roles(site), own_files);
}

const Frame* fault_frame(const Finding& finding) {
  const Frames& frames = finding.site->device_frames;
  return frames.empty() ? nullptr : &frames.front();
}

const RelatedPlace* related_place_of(const Finding& finding, const Frame* frame) {
  for (const RelatedPlace& place : finding.site->related) {
    for (const Frame& candidate : place.frames) {
      if (&candidate == frame) return &place;
    }
  }
  return nullptr;
}

}  // namespace casebook::evidence
