#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "evidence/facts/question.hpp"
#include "evidence/finding.hpp"
#include "evidence/recording/ids.hpp"

namespace casebook::evidence::inspect {

class Playback;

/// A block that the recording in hand lacks. What is left empty is the usual choice.
struct BlockRequest {
  std::string kernel;                   ///< a part of its name
  std::optional<recording::Id> launch;  ///< from 0, among those of `kernel` if that is given
  std::optional<Index3> block;
  std::optional<std::uint32_t> window;
  std::optional<Index3> thread;
  std::optional<int> line;  ///< to open on the thread's last visit of it
  bool is_for_comparison = false;

  /// With one, what is wanted is a story. Its visit is one of so many in that block's recording.
  std::optional<facts::Question> question;
  std::size_t visit_count = 0;
};

}  // namespace casebook::evidence::inspect
