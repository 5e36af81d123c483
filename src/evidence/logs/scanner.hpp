#pragma once

#include <cstdint>
#include <cstring>
#include <optional>
#include <string_view>

#include "evidence/finding.hpp"

namespace casebook::evidence {

inline bool is_digit(char c) { return c >= '0' && c <= '9'; }

/// Reads a line from left to right. A step that does not match takes nothing.
class Scanner {
 public:
  explicit Scanner(std::string_view text) : rest_(text) {}

  std::string_view rest() const { return rest_; }

  /// A flood spends its time here. Inlined, a literal word is compared in a few instructions.
  [[gnu::always_inline]] bool take(std::string_view word) {
    if (rest_.size() < word.size() || std::memcmp(rest_.data(), word.data(), word.size()) != 0) {
      return false;
    }
    rest_.remove_prefix(word.size());
    return true;
  }

  /// Takes everything up to the end of `word`, and returns what came before it.
  std::optional<std::string_view> through(std::string_view word);

  /// Decimal, in any locale's groups: 8388608, 8,388,608, 1.031.
  std::optional<std::uint64_t> number();
  /// 0x7f00
  std::optional<std::uint64_t> hex();
  /// The same if it ends a word. One that someone shortened, as in 0x7f...10, is unknown.
  std::optional<std::uint64_t> address();
  /// (1,2,3), (1, 2, 3) or [1,2,3]
  std::optional<Index3> triple();
  /// __global__
  std::optional<Space> space();
  /// read or Read
  std::optional<Access> access();

 private:
  std::string_view rest_;
};

}  // namespace casebook::evidence
