#pragma once

#include <cstddef>

#include "evidence/facts/history.hpp"
#include "evidence/story/scene.hpp"

namespace casebook::evidence::story {

inline constexpr std::size_t most_steps = 12;

/// The story of a finding: the deeds that matter most, and then `ending`, which is kept whole.
Trace narrate(const facts::History& history, const Scene& scene, Trace ending);

}  // namespace casebook::evidence::story
