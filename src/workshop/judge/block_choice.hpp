#pragma once

#include <optional>
#include <span>
#include <string>

#include "evidence/recording/recording.hpp"
#include "evidence/recording/request.hpp"
#include "workshop/judge/recorder.hpp"

namespace casebook::workshop {

/// The block of a finding in a kernel, as far as a log tells it.
std::optional<BlockChoice> block_of_first_finding(const evidence::Run& run);

/// Fills in what the choice leaves open from an earlier recording of the program. Its `launch` is
/// then among all launches, unless that recording does not list it. `hint` is the block to take if
/// the recording has no suspect. Throws InputError for a block that is not there.
BlockChoice settle(BlockChoice choice, const evidence::recording::Recording& survey,
                   const std::optional<BlockChoice>& hint, std::span<const std::string> own_files);

/// Throws the InputError that says why the recording is not of the settled choice, if it is not.
void require_recorded(const BlockChoice& choice, const evidence::recording::Recording& recording,
                      const evidence::Run& run);

}  // namespace casebook::workshop
