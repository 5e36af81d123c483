#pragma once

#include "evidence/facts/value_slice.hpp"
#include "evidence/story/scene.hpp"

namespace casebook::evidence::story {

/// Adds a few steps on how the finding's thread computed the address that is the slice's result.
void narrate(const facts::ValueSlice& slice, const Scene& scene, Trace& trace);

}  // namespace casebook::evidence::story
