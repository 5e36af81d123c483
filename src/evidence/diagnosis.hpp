#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "evidence/finding.hpp"

namespace casebook::evidence {

/// What a log's numbers suggest. It proves nothing.
struct Suggestion {
  enum class Pattern : std::uint8_t {
    near_null,
    no_address,
    misaligned,
    index_wrapped,
    index_at_int_min,
    negative_as_unsigned,
    just_past_end,
    just_before_start,
    straddles_end,
    last_block,
  };

  Pattern pattern = Pattern::near_null;
  std::string observation;  ///< a sentence of arithmetic
  std::string inference;    ///< a sentence on what usually causes that
  /// Even the observation would answer an exercise.
  bool names_cause = false;
};

/// For findings of one kind on one line. Empty where nothing fits.
std::vector<Suggestion> diagnose(std::span<const Finding* const> group,
                                 const std::optional<LaunchShape>& launch);

}  // namespace casebook::evidence
