#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "evidence/facts/trace_facts.hpp"
#include "evidence/finding.hpp"
#include "evidence/frame_judge.hpp"

namespace casebook::evidence::story {

/// What every story has beside its facts. A log may lack any field of the finding.
struct Scene {
  const Finding& finding;
  const FrameJudge& judge;

  /// The frame to show: the innermost in the user's own code, else the innermost with a line.
  Frame shown(const Frames& frames) const;
  /// The same, but a frame in that file wins.
  Frame shown_in(const Frames& frames, const std::string& file) const;
};

TraceValue address_card(std::string name, std::uint64_t address);
TraceValue count_card(std::string name, std::uint64_t count);

/// A step at its place: "Threads 0-31 ", the verb that fits their number, and the rest.
TraceStep crowd_step(const Scene& scene, const facts::Crowd& crowd, std::uint32_t block_size,
                     std::string_view singular, std::string_view plural, std::string_view rest);

/// The step that makes the object; none for a variable, or if the finding's history tells it.
/// `sequel` ends its sentence.
Trace allocation_step(const Scene& scene, const facts::MemoryObject& object,
                      std::string_view sequel = "");

}  // namespace casebook::evidence::story
