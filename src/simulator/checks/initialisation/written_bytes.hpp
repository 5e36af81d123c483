#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "simulator/machine/lazy_pages.hpp"

namespace casebook::simulator {

/// Which bytes of an allocation have been written: a bit for each, kept only while some have and
/// some have not.
class WrittenBytes {
 public:
  struct Gap {
    std::uint64_t begin;
    std::uint64_t end;
  };

  explicit WrittenBytes(std::uint64_t size = 0) : size_(size) {}

  bool is_complete() const { return count_ == size_; }
  std::uint64_t count() const { return count_; }

  void mark(std::uint64_t begin, std::uint64_t end) { assign(begin, end, true); }
  void unmark(std::uint64_t begin, std::uint64_t end) { assign(begin, end, false); }
  /// The range takes the state of one of the same length in `source`, which may be this object.
  void copy(std::uint64_t begin, const WrittenBytes& source, std::uint64_t source_begin,
            std::uint64_t length);
  /// The first run of unwritten bytes, cut to the range.
  std::optional<Gap> first_gap(std::uint64_t begin, std::uint64_t end) const;

  /// A kernel has stored this many bytes at once.
  void note_store_size(std::uint32_t size) {
    widest_store_ = size > widest_store_ ? size : widest_store_;
  }
  /// Whether the gap looks like a struct's padding: it follows a written byte, and only fills up
  /// to the alignment of a wider member.
  bool is_padding(Gap gap) const;

 private:
  void assign(std::uint64_t begin, std::uint64_t end, bool written);
  std::uint64_t find(std::uint64_t begin, std::uint64_t end, bool written) const;
  void make_bits();

  std::uint64_t size_;
  std::uint64_t count_ = 0;
  std::uint32_t widest_store_ = 0;
  std::uint64_t* bits_ = nullptr;  ///< into one of the two below
  std::vector<std::uint64_t> few_bits_;
  LazyPages many_bits_;
};

}  // namespace casebook::simulator
