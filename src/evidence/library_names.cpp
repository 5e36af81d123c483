#include "evidence/library_names.hpp"

#include <algorithm>
#include <cctype>
#include <initializer_list>

#include "evidence/file_name.hpp"
#include "evidence/function_name.hpp"
#include "evidence/python_frames.hpp"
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
  const std::string path = slashed_path(file);
  const std::string_view name = base_name(file);
  const bool numbered_header = name.starts_with("sm_") && name.size() > 3 &&
                               std::isdigit(static_cast<unsigned char>(name[3])) != 0;
  return numbered_header ||
         contains_any(path,
                      {"/$include/",       "/usr/include/",   "/include/c++/",
                       "/include/cccl/",   "/cub/agent/",     "/cub/block/",
                       "/cub/device/",     "/cub/thread/",    "/cub/warp/",
                       "/thrust/detail/",  "/thrust/system/", "/include/cub/",
                       "/include/thrust/", "/cuda/std/",      "/include/crt/",
                       "-linux/include/",  "/usr/local/cuda", "/NVIDIA GPU Computing Toolkit/",
                       "/googletest/",     "/sysdeps/",       "/csu/"}) ||
         starts_with_any(
             name, {"cuda_runtime.h", "cuda_runtime_api.h", "cuda_fp16.h", "cuda_bf16.h",
                    "cuda_fp8.h", "cuda_pipeline", "cuda_awbarrier", "device_atomic_functions.h",
                    "device_functions.h", "device_double_functions.h", "math_functions.h",
                    "vector_functions.h", "cooperative_groups.h", "gtest.", "gtest-", "gtest_"});
}

bool is_library_function(const Frame& frame) {
  const std::string name = qualified_name(frame.function);
  if (starts_with_any(
          name, {"cub::", "thrust::", "cuda::", "std::", "cooperative_groups::", "nvcuda::",
                 "nvtx3::", "__gnu_cxx::", "testing::", "__cuda", "__nv_", "__wrap_", "__libc_",
                 "__assert", "libcudart_static", "RUN_ALL_TESTS"})) {
    return true;
  }
  // People give their own functions such names too, so only where no source file says otherwise.
  return frame.file.empty() && (name.empty() || name.starts_with("__") || name == "_start" ||
                                is_api_name(name, "cuda") || is_api_name(name, "cu"));
}

}  // namespace

bool has_library_name(const Frame& frame) {
  return is_library_file(frame.file) || is_library_function(frame) || is_python_runtime(frame) ||
         starts_with_any(base_name(frame.module), {"libcuda.", "libcudart", "libc.so", "libc-",
                                                   "libstdc++", "nvcuda", "cudart64"});
}

}  // namespace casebook::evidence
