#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "evidence/inspect/types.hpp"

namespace casebook::evidence::inspect {

/// What a reader calls an object of the recording, and what it holds.
struct Buffer {
  /// A variable's own. An allocation has none, so it gets that of the first pointer into it.
  std::string name;
  Id element = none;           ///< never an array, and never empty
  std::uint32_t row_size = 0;  ///< in elements, if it is an array of arrays
  bool is_in_use = false;      ///< the block touches it or points into it
};

/// An address as a distance from an object.
struct Offset {
  Id object = none;
  std::int64_t bytes = 0;
};

class Buffers {
 public:
  Buffers(const Recording& recording, const Types& types);

  const Buffer& operator[](Id object) const { return all_[object]; }
  /// Shared memory comes first.
  std::vector<Id> in_use() const;
  /// The object that holds the address or ends there; else none.
  Offset holding(std::uint64_t address) const;
  /// The same, or else the nearest one in use, unless the address is far from all.
  Offset nearest(std::uint64_t address) const;
  /// Whether it lies so far outside its object that the two may have nothing to do with each other.
  bool is_far(Offset where) const;

 private:
  void adopt(Id object, const std::string& name, Id type);
  void follow_pointers();

  const Recording& recording_;
  const Types& types_;
  std::vector<Buffer> all_;
  std::vector<Id> by_address_;
};

}  // namespace casebook::evidence::inspect
