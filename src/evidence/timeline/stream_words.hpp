#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "evidence/timeline/parts.hpp"
#include "evidence/timeline/stream_rows.hpp"

// All that the stream timeline says of its operations.
namespace casebook::evidence::timeline {

/// "host", "default" or "stream 2"
std::string lane_name(std::uint32_t stream);

/// A box with no place yet. Only a kernel's name is cut, to `longest` characters.
Box operation_box(const Telling& telling, recording::Id id, std::span<const Clash> clashes,
                  bool is_here, std::size_t longest);

std::vector<std::string> clash_sentences(const Telling& telling, std::span<const Clash> clashes);

std::string stream_caption(const StreamRows& chosen);

}  // namespace casebook::evidence::timeline
