#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "simulator/tracer/flow.hpp"
#include "simulator/tracer/host_source.hpp"

namespace casebook::simulator::tracer {

struct TimedDeed {
  facts::Deed deed;
  Time time;
};

/// A signed overflow in the host's code, as UBSan's instrumentation told it.
struct HostOverflow {
  evidence::Frame where;
  facts::Turn turn;
};

/// Gathers what the host did for a story: launches, allocations, and the lines that fed them.
class HostDeeds {
 public:
  HostDeeds(Flow& flow, const std::vector<HostOverflow>& overflows)
      : flow_(flow), overflows_(overflows) {}

  /// A parameter or a special register is used at that distance.
  void use(const Value& value, std::uint32_t distance);
  void use_configuration(const TracedLaunch& launch, std::size_t part, std::uint32_t distance);
  void blame_pointer(const Value& parameter);
  /// `needed` is the end of an access that lies past it, or 0. `near` is the line of that access.
  void add_allocation(const facts::MemoryObject& object, rec::Line near, const Life* overrunner,
                      std::uint64_t needed);
  void add_call(const evidence::Frames& stack, Time time, std::uint32_t distance);
  void add_definitions(const std::vector<Definition>& definitions, Time time,
                       std::uint32_t distance);
  void add(facts::Deed deed, Time time) { deeds_.push_back({std::move(deed), time}); }

  std::vector<TimedDeed> finish();

 private:
  struct LaunchUse {
    std::uint32_t distance = UINT32_MAX;
    std::vector<evidence::TraceValue> parameters;
    std::map<std::size_t, std::uint32_t> arguments;      ///< their distances, by position
    std::map<std::size_t, std::uint32_t> configuration;  ///< likewise
    std::optional<std::pair<std::size_t, facts::Turn>> blamed;
  };

  evidence::Frames own_frames(const evidence::Frames& stack) const;
  void add_launch(const TracedLaunch& launch, const LaunchUse& use);
  void add_callers_of_allocator(const evidence::Frames& stack, const evidence::Frame& told);
  void add_overflows();

  Flow& flow_;
  const std::vector<HostOverflow>& overflows_;
  std::map<std::uint32_t, LaunchUse> launches_;
  std::vector<TimedDeed> deeds_;
  std::vector<evidence::Frame> calls_;
};

}  // namespace casebook::simulator::tracer
