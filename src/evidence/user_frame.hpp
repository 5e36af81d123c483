#pragma once

#include <span>
#include <string>

#include "evidence/finding.hpp"

namespace casebook::evidence {

/// Whether the frame belongs to the CUDA Toolkit, nvcc's launch stubs, the C++ library, GoogleTest
/// or the cases' harness. Goes by the names alone, since a log may hold no folders.
bool is_library_frame(const Frame& frame);

/// The innermost frame, device or host, that has a line in the user's own code; else null. A frame
/// in one of `own_files` (such as the file that a learner edits) wins over those inside it.
/// The result points into the finding's site.
const Frame* user_frame(const Finding& finding, std::span<const std::string> own_files = {});
const Frame* user_frame(const Frames& frames, std::span<const std::string> own_files = {});

/// Where the tool says that it happened; null for a finding on the host, such as a leak.
const Frame* fault_frame(const Finding& finding);

}  // namespace casebook::evidence
