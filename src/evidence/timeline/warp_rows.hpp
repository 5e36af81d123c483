#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "evidence/timeline/warp_stages.hpp"

namespace casebook::evidence::timeline {

/// The same lanes of some warps, which do the same at each of the stages that are shown.
struct WarpRow {
  std::uint32_t warps = 0;  ///< a bit for each
  recording::LaneMask lanes = 0;
  bool has_whole_warps = false;
  std::vector<Part> parts;  ///< of its first thread, for each stage

  bool holds(unsigned thread) const;
  unsigned first_thread() const;
  unsigned thread_count() const;
};

/// In the order of their first threads. A warp with a marked thread is not folded with others, and
/// the threads of a race within a warp have a row each, above the rest of it.
std::vector<WarpRow> fold_warps(const recording::Recording& recorded, const WarpStages& all,
                                std::span<const std::size_t> shown);

/// "warps 1-3, 5-7", for the bits that are set.
std::string numbered(std::string_view noun, std::uint32_t bits);

}  // namespace casebook::evidence::timeline
