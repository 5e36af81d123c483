#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "evidence/frame.hpp"
#include "evidence/trace.hpp"

namespace casebook::evidence {

enum class Kind : std::uint8_t {
  out_of_bounds,
  misaligned,
  use_after_free,
  uninitialized,
  race,
  barrier,
  leak,
  api_error,
  assertion,  ///< "assert" in JSON
  trap,
  dead_frame,
  deadlock,
  other,
  not_finite,
};
enum class Space : std::uint8_t { global, shared, local, constant };
enum class Access : std::uint8_t { read, write, atomic };
enum class Relation : std::uint8_t { before, after, inside };

using Index3 = std::array<std::uint32_t, 3>;

/// Where an address lies against the nearest allocation, which need not be the intended one.
struct NearestAllocation {
  Relation relation = Relation::inside;
  /// As Compute Sanitizer counts: "1 after" is the first byte past the end. None for `inside`.
  std::optional<std::uint64_t> distance;
  std::uint64_t base = 0;
  std::uint64_t size = 0;

  bool operator==(const NearestAllocation&) const = default;
};

struct LaunchShape {
  Index3 grid{};
  Index3 block{};

  bool operator==(const LaunchShape&) const = default;
};

struct ApiError {
  int code = 0;
  std::string name;  ///< cudaErrorInvalidValue
  std::string call;  ///< cudaMemcpy

  bool operator==(const ApiError&) const = default;
};

/// Another place that takes part in a finding.
struct RelatedPlace {
  enum class Role : std::uint8_t {
    other_access,
    allocation,
    release,
    capture,  ///< where work was put in a graph, or last given its parameters
    replay,   ///< where that graph was launched
  };

  Role role = Role::other_access;
  std::optional<Access> access;
  std::optional<Index3> thread;
  std::optional<Index3> block;
  Frames frames;

  bool operator==(const RelatedPlace&) const = default;
};

struct TraceFacts;

/// The text of a finding. A flood repeats it thousands of times, so records share one copy.
struct Site {
  std::string title;                 ///< "Invalid __global__ write of size 4 bytes"
  std::vector<std::string> details;  ///< further sentences that no field holds
  Frames device_frames;              ///< the first is where it happened
  Frames host_frames;                ///< of the launch, the API call or the leaked allocation
  std::vector<RelatedPlace> related;
  std::optional<ApiError> api_error;
  std::optional<LaunchShape> launch;
  /// Worded from `facts` when the log is read, or taken as it is from a log of format 1.
  Trace trace;
  std::shared_ptr<const TraceFacts> facts;  ///< null unless the simulator traced the finding

  bool operator==(const Site&) const = default;
};

/// One record of a run, from either back end. What the log does not say is empty.
struct Finding {
  Kind kind = Kind::other;
  std::optional<Space> space;
  std::optional<Access> access;
  std::optional<std::uint64_t> size;
  std::optional<Index3> thread;
  std::optional<Index3> block;
  std::optional<std::uint64_t> address;
  std::optional<NearestAllocation> nearest;
  std::shared_ptr<const Site> site;  ///< never null
};

}  // namespace casebook::evidence
