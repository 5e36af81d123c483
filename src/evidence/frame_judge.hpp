#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "evidence/finding.hpp"

namespace casebook::evidence {

enum class FrameRole : std::uint8_t {
  user,
  library,    ///< the CUDA Toolkit, the C++ library or GoogleTest
  harness,    ///< what runs the user's code for them
  generated,  ///< nvcc's launch stub, or the host function that it names after a kernel
};

/// The one judge of whose code a frame is. Readers keep every frame, and all else asks here.
/// The pointers that it returns point into what it was given.
struct FrameJudge {
  /// Files whose frames win over those inside them, such as the one that a learner edits.
  std::vector<std::string> own_files;
  /// The name of a harness's folder and namespace; empty if the program has none.
  std::string harness;
  /// The text of a file that frames name, or null. May be empty itself.
  std::function<const std::string*(const std::string& file)> source_of;

  /// By its names alone, for a frame with no stack around it.
  FrameRole role(const Frame& frame) const;
  /// One for each frame.
  std::vector<FrameRole> roles(const Frames& frames) const;
  /// The same for a site's host frames, where the rest of the record says more.
  std::vector<FrameRole> host_roles(const Site& site) const;

  /// The innermost frame that has a line in the user's own code; else null. For a race it may
  /// belong to the other access.
  const Frame* user_frame(const Finding& finding) const;
  const Frame* user_frame(const Frames& frames) const;

  /// The user's frame; else one of theirs with no line; else the innermost. Null if there are none.
  const Frame* telling_frame(const Frames& frames) const;
  const Frame* telling_host_frame(const Site& site) const;
};

/// Where the tool says that it happened; null for a finding on the host, such as a leak.
const Frame* fault_frame(const Finding& finding);

/// The related place that `frame` points into; null if it is one of the finding's own frames.
const RelatedPlace* related_place_of(const Finding& finding, const Frame* frame);

}  // namespace casebook::evidence
