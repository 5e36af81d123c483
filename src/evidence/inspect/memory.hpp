#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "evidence/inspect/debugger.hpp"
#include "evidence/inspect/value_text.hpp"

// Shared and global memory, as a step finds and leaves it.
namespace casebook::evidence::inspect {

/// An access that the thread makes in a step.
struct Touch {
  Access access = Access::read;
  Offset where;
  std::uint32_t size = 0;
  Id id = none;
  std::string place;  ///< "tile[3]", or "4 elements from row[8]"
  ValueText value;    ///< what it reads or leaves, or why it is refused
};
Offset offset_of(const Path& path, Id access);
std::vector<Touch> touches_of(const Path& path, std::size_t step);

struct MemoryCell {
  std::int64_t index = 0;  ///< it may lie outside the object
  std::string name;
  ValueText value;
  std::string rounded;
  Reading::State state = Reading::State::known;
  std::optional<Access> access;  ///< this thread's, in this step; a write wins over a read
  std::string written;           ///< what that write leaves
  bool is_refused = false;
  bool is_touched_by_warp = false;
};

/// `count` elements of an object, from element `first`.
std::vector<MemoryCell> memory_cells(const Path& path, std::size_t step, Id object,
                                     std::int64_t first, std::size_t count);

std::int64_t element_count(const Playback& playback, Id object);
/// Of the element that holds that byte.
std::int64_t element_index(const Playback& playback, Offset where);
/// "256 elements of float in shared memory"
std::string buffer_caption(const Playback& playback, Id object);

/// Where some bytes came from.
struct Origin {
  std::string text;                     ///< a sentence
  std::optional<recording::Spot> spot;  ///< if this block wrote them
  std::optional<BlockRequest> block;    ///< if another did
};
/// As the step reads them, or else as it finds them.
Origin origin_of(const Path& path, std::size_t step, Offset where, std::uint32_t size);

}  // namespace casebook::evidence::inspect
