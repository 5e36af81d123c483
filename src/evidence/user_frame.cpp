#include "evidence/user_frame.hpp"

#include <algorithm>
#include <cctype>
#include <initializer_list>

#include "evidence/file_name.hpp"
#include "evidence/function_name.hpp"
#include "support/text.hpp"

namespace casebook::evidence {
namespace {

using Words = std::initializer_list<std::string_view>;

bool starts_with_any(std::string_view text, Words starts) {
  return std::any_of(starts.begin(), starts.end(),
                     [&](std::string_view start) { return text.starts_with(start); });
}

bool contains_any(std::string_view text, Words parts) {
  return std::any_of(parts.begin(), parts.end(),
                     [&](std::string_view part) { return contains(text, part); });
}

/// `cudaMalloc` and `cuLaunchKernel`, but not `cuda_step`.
bool is_api_name(std::string_view name, std::string_view prefix) {
  return name.size() > prefix.size() && name.starts_with(prefix) &&
         std::isupper(static_cast<unsigned char>(name[prefix.size()])) != 0;
}

bool is_library_file(std::string_view file) {
  if (file.starts_with("./")) file.remove_prefix(2);
  std::string path = "/" + std::string(file);
  std::replace(path.begin(), path.end(), '\\', '/');
  const std::string_view name = base_name(file);
  const bool numbered_header = name.starts_with("sm_") && name.size() > 3 &&
                               std::isdigit(static_cast<unsigned char>(name[3])) != 0;
  return numbered_header ||
         contains_any(path, {"/$include/",       "/usr/include/",
                             "/include/c++/",    "/include/cccl/",
                             "/cub/agent/",      "/cub/block/",
                             "/cub/device/",     "/cub/thread/",
                             "/cub/warp/",       "/thrust/detail/",
                             "/thrust/system/",  "/include/cub/",
                             "/include/thrust/", "/cuda/std/",
                             "/include/crt/",    "-linux/include/",
                             "/usr/local/cuda",  "/NVIDIA GPU Computing Toolkit/",
                             "/googletest/",     "/cases/harness/",
                             "/sysdeps/",        "/csu/",
                             "/tmpxft_",         ".stub.c"}) ||
         path.starts_with("/harness/") ||
         starts_with_any(
             name, {"cuda_runtime.h", "cuda_runtime_api.h", "cuda_fp16.h", "cuda_bf16.h",
                    "cuda_fp8.h", "cuda_pipeline", "cuda_awbarrier", "device_atomic_functions.h",
                    "device_functions.h", "device_double_functions.h", "math_functions.h",
                    "vector_functions.h", "cooperative_groups.h", "gtest.", "gtest-", "gtest_"});
}

bool is_library_function(const Frame& frame) {
  const std::string name = qualified_name(frame.function);
  if (starts_with_any(name, {"cub::", "thrust::", "cuda::", "std::", "cooperative_groups::",
                             "nvcuda::", "nvtx3::", "__gnu_cxx::", "testing::", "harness::",
                             "__device_stub_", "__wrapper__device_stub_", "__cuda", "__nv_",
                             "__libc_", "__assert", "libcudart_static", "RUN_ALL_TESTS"})) {
    return true;
  }
  // People give their own functions such names too, so only where no source file says otherwise.
  return frame.file.empty() && (name.empty() || name.starts_with("__") || name == "_start" ||
                                is_api_name(name, "cuda") || is_api_name(name, "cu"));
}

bool is_own_file(const Frame& frame, std::span<const std::string> own_files) {
  return std::any_of(own_files.begin(), own_files.end(),
                     [&](const std::string& own) { return shared_path_end(own, frame.file) > 0; });
}

/// nvcc gives a kernel's host-side launch function the kernel's name and its first line.
bool is_launch_function(const Frames& frames, std::size_t index) {
  if (index == 0 || !contains(frames[index - 1].function, "__device_stub_")) return false;
  const std::string name = qualified_name(frames[index].function);
  return name != "main" && contains(frames[index - 1].function, name.substr(name.rfind(':') + 1));
}

const Frame* first_user_frame(std::initializer_list<const Frames*> stacks,
                              std::span<const std::string> own_files) {
  const Frame* innermost = nullptr;
  for (const Frames* frames : stacks) {
    for (std::size_t index = 0; index < frames->size(); ++index) {
      const Frame& frame = (*frames)[index];
      if (frame.file.empty() || frame.line <= 0) continue;
      if (is_library_frame(frame) || is_launch_function(*frames, index)) continue;
      if (own_files.empty() || is_own_file(frame, own_files)) return &frame;
      if (innermost == nullptr) innermost = &frame;
    }
  }
  return innermost;
}

}  // namespace

bool is_library_frame(const Frame& frame) {
  return is_library_file(frame.file) || is_library_function(frame) ||
         starts_with_any(base_name(frame.module), {"libcuda.", "libcudart", "libc.so", "libc-",
                                                   "libstdc++", "nvcuda", "cudart64"});
}

const Frame* user_frame(const Finding& finding, std::span<const std::string> own_files) {
  const Site& site = *finding.site;
  if (site.device_frames.empty() && site.host_frames.empty() && !site.related.empty()) {
    return user_frame(site.related.front().frames, own_files);
  }
  return first_user_frame({&site.device_frames, &site.host_frames}, own_files);
}

const Frame* user_frame(const Frames& frames, std::span<const std::string> own_files) {
  return first_user_frame({&frames}, own_files);
}

const Frame* fault_frame(const Finding& finding) {
  const Frames& frames = finding.site->device_frames;
  return frames.empty() ? nullptr : &frames.front();
}

}  // namespace casebook::evidence
