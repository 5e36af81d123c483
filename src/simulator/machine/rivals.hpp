#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <tuple>

#include "evidence/finding.hpp"

namespace casebook::simulator {

class Warp;

/// Plays more threads than a launch has, for a test whose contract allows them. The first thread of
/// a launch that loses a compare-and-swap and tries that word again goes on losing it, as if others
/// kept changing the word between the two values that the thread has met there.
class Rivals {
 public:
  static constexpr std::uint64_t most_losses = 1 << 20;

  void begin_launch();
  /// What a lane's compare-and-swap finds in a word that holds `held`.
  std::uint64_t found_by(const Warp& warp, unsigned lane, const std::byte* word,
                         std::uint64_t expected, std::uint64_t held);
  /// For a launch whose state repeats, so that its loser never gives up. Returns whether it has
  /// one.
  bool relent();
  /// Whether a loser neither gave up nor repeated its state.
  bool were_outlasted() const { return were_outlasted_; }

 private:
  /// The warp's object serves one block after another.
  using Attempt = std::tuple<const Warp*, unsigned, const std::byte*, evidence::Index3>;
  struct Loss {
    std::uint64_t expected;
    std::uint64_t found;
  };

  std::map<Attempt, Loss> first_losses_;
  std::optional<Attempt> loser_;
  std::uint64_t losses_ = 0;
  bool have_relented_ = false;
  bool were_outlasted_ = false;
};

}  // namespace casebook::simulator
