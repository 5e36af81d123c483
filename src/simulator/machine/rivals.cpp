#include "simulator/machine/rivals.hpp"

#include <utility>

#include "simulator/machine/block.hpp"

namespace casebook::simulator {

void Rivals::begin_launch() {
  first_losses_.clear();
  loser_.reset();
  losses_ = 0;
  have_relented_ = were_outlasted_;
}

std::uint64_t Rivals::found_by(const Warp& warp, unsigned lane, const std::byte* word,
                               std::uint64_t expected, std::uint64_t held) {
  const Attempt attempt{&warp, lane, word, warp.block().index()};
  if (have_relented_ || (loser_ && attempt != *loser_)) return held;
  const auto first = first_losses_.find(attempt);
  if (first == first_losses_.end()) {
    if (held != expected) first_losses_[attempt] = {expected, held};
    return held;
  }
  loser_ = attempt;
  if (++losses_ > most_losses) {
    have_relented_ = were_outlasted_ = true;
    return held;
  }
  return expected == first->second.found ? first->second.expected : first->second.found;
}

bool Rivals::relent() { return loser_ && !std::exchange(have_relented_, true); }

}  // namespace casebook::simulator
