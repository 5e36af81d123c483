#pragma once

#include "evidence/frame.hpp"

namespace casebook::evidence {

/// Whether its file, function or module is the CUDA Toolkit's, the C++ library's or GoogleTest's.
/// This is FrameJudge's table: ask the judge.
bool has_library_name(const Frame& frame);

}  // namespace casebook::evidence
