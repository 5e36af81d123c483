#pragma once

#include "evidence/facts/trace_facts.hpp"
#include "evidence/story/scene.hpp"
#include "evidence/story/story.hpp"

// The record and the steps of each kind of event.
namespace casebook::evidence::story {

// bad_access.cpp
Record record_of(const Scene& scene, const facts::BadAccess& bad);
Trace steps_of(const Scene& scene, const facts::BadAccess& bad);

// allocations.cpp
Record record_of(const Scene& scene, const facts::UninitializedRead& read);
Trace steps_of(const Scene& scene, const facts::UninitializedRead& read);
Record record_of(const Scene& scene, const facts::Leak& leak);
Trace steps_of(const Scene& scene, const facts::Leak& leak);

// undefined_values.cpp
Record record_of(const Scene& scene, const facts::UnwrittenValue& value);
Trace steps_of(const Scene& scene, const facts::UnwrittenValue& value);
Record record_of(const Scene& scene, const facts::OutsideShuffle& shuffle);
Trace steps_of(const Scene& scene, const facts::OutsideShuffle& shuffle);

// missed_barriers.cpp
Record record_of(const Scene& scene, const facts::UnevenRounds& rounds);
Trace steps_of(const Scene& scene, const facts::UnevenRounds& rounds);
Record record_of(const Scene& scene, const facts::SkippedBarrier& barrier);
Trace steps_of(const Scene& scene, const facts::SkippedBarrier& barrier);

// race.cpp
Record record_of(const Scene& scene, const facts::Race& race);
Trace steps_of(const Scene& scene, const facts::Race& race);

// control.cpp
Record record_of(const Scene& scene, const facts::SplitBarrier& barrier);
Trace steps_of(const Scene& scene, const facts::SplitBarrier& barrier);
Record record_of(const Scene& scene, const facts::Stall& stall);
Trace steps_of(const Scene& scene, const facts::Stall& stall);
Record record_of(const Scene& scene, const facts::Abort& abort);
Trace steps_of(const Scene& scene, const facts::Abort& abort);

// streams.cpp
Record record_of(const Scene& scene, const facts::StreamRace& race);
Trace steps_of(const Scene& scene, const facts::StreamRace& race);
Record record_of(const Scene& scene, const facts::FreedInUse& freed);
Trace steps_of(const Scene& scene, const facts::FreedInUse& freed);
Record record_of(const Scene& scene, const facts::UsedBeforeAllocation& early);
Trace steps_of(const Scene& scene, const facts::UsedBeforeAllocation& early);
Record record_of(const Scene& scene, const facts::HostRace& race);
Trace steps_of(const Scene& scene, const facts::HostRace& race);

// bad_host_access.cpp
Record record_of(const Scene& scene, const facts::BadHostAccess& bad);
Trace steps_of(const Scene& scene, const facts::BadHostAccess& bad);

// answers.cpp
Record record_of(const Scene& scene, const facts::NotFinite& stored);
Trace steps_of(const Scene& scene, const facts::NotFinite& stored);
Record record_of(const Scene& scene, const facts::FailedCall& call);
Trace steps_of(const Scene& scene, const facts::FailedCall& call);
Record record_of(const Scene& scene, const facts::Answer& answer);
Trace steps_of(const Scene& scene, const facts::Answer& answer);

}  // namespace casebook::evidence::story
