#pragma once

#include "evidence/story/scene.hpp"
#include "evidence/story/story.hpp"

// The parts that asynchronous copies and mbarriers have in the stories of races, stalls and aborts.
namespace casebook::evidence::story {

// racing_copies.cpp
Record racing_copy_record(const Scene& scene, const facts::Race& race,
                          const facts::RacingCopy& copy);
Trace racing_copy_steps(const Scene& scene, const facts::Race& race, const facts::RacingCopy& copy);

// mbarriers.cpp
/// Whether some threads wait for a phase, and none is in any other loop.
bool waits_only_at_barriers(const facts::Stall& stall);
Record awaited_phase_record(const Trace& steps);
Trace awaited_phase_steps(const Scene& scene, const facts::Stall& stall);
Record async_misuse_record(const facts::Abort& abort);

}  // namespace casebook::evidence::story
