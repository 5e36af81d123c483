#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "evidence/facts/memory_object.hpp"
#include "evidence/finding.hpp"
#include "evidence/recording/ids.hpp"
#include "evidence/recording/streams.hpp"
#include "evidence/recording/symbols.hpp"

// All that one block did, line by line. It holds no sentence: evidence/inspect asks it questions.
namespace casebook::evidence::recording {

struct File {
  std::string name;     ///< as the pack's logs call it
  bool is_own = false;  ///< else a library's
};

struct Launch {
  std::string kernel;  ///< without its parameters: "adaptive_average_pool<float>"
  LaunchShape shape;
  std::uint64_t dynamic_shared_bytes = 0;
  Line issued_at;   ///< the innermost host line of the user's own
  Line defined_at;  ///< the kernel's heading
};

/// One call of a function by a warp, inlined or not.
struct Call {
  std::string function;  ///< without its parameters
  Id caller = none;      ///< an earlier call; none for the kernel
  Line called_from;
  Id callers_scope = none;
};

/// Lanes of a warp run instructions of one line, with no other warp in between. What library code
/// does for a line of the user's own is part of that line's visits.
struct Visit {
  std::uint8_t warp = 0;
  LaneMask lanes = 0;
  /// Those for which a new step begins: they come from another line or call, or round a loop that
  /// is all on this line. The others go on with their step, as after a branch within the line.
  LaneMask entering = 0;
  Line line;
  Id call = none;  ///< never none, nor is the scope
  Id scope = none;
  /// Its assignments and accesses end where those of the next visit begin.
  Id first_assignment = 0;
  Id first_access = 0;
};

/// Lanes set a variable or a part of it, also to the value that it had. A call's parameters are set
/// by its first visit, which is at the function's heading.
struct Assignment {
  Id variable = none;
  Id call = none;  ///< whose variable it is: a callee can set it through a pointer
  LaneMask lanes = 0;
  std::uint32_t offset = 0;
  std::uint32_t size = 0;
  Id bytes = 0;  ///< in Recording::bytes: `size` for each of `lanes`, the lowest first
};

/// Where a variable in a thread's own memory is, so that a pointer to it can be read.
struct Placement {
  Id variable = none;
  Id call = none;
  std::uint64_t address = 0;  ///< generic, and the same for all lanes
};

/// An access to global, shared or constant memory, or a refused one to any.
struct MemoryAccess {
  Access access = Access::read;
  Id object = none;  ///< for a refused one the nearest, if there is any
  LaneMask lanes = 0;
  std::uint32_t size = 0;
  bool is_refused = false;  ///< it is the fault, and did not happen
  Id offsets = 0;           ///< in Recording::offsets: one for each of `lanes`, from the object
  Id bytes = 0;  ///< as an Assignment's: what was read, or what was left there. None if refused.
};

/// A write from before the block began, or from another block.
struct OutsideWrite {
  std::string call;  ///< "cudaMemcpy"; empty for a kernel
  Line line;
  Id launch = none;
  Index3 block{};
  Index3 thread{};
};

/// Bytes of an object as the block found them.
struct Extent {
  enum class State : std::uint8_t {
    unwritten,  ///< nothing had written them
    written,    ///< by `writer`; with none, by an initialiser, the host, or long ago
  };

  std::uint64_t offset = 0;
  std::uint32_t size = 0;
  State state = State::written;
  Id writer = none;  ///< of Recording::outside_writes
  Id bytes = 0;      ///< in Recording::bytes, unless it is unwritten
};

/// The allocations that were made before the block ended (of thousands, the latest and those that
/// it used), and its shared variables.
struct Object {
  facts::MemoryObject memory;
  std::uint64_t address = 0;  ///< generic, as a pointer variable holds it
  /// In rising order: all of a small object that the block used, and of a large one what lies near
  /// its accesses. The rest was not recorded.
  std::vector<Extent> extents;
};

/// A barrier opens, or lanes meet in a warp operation.
struct Meeting {
  enum class Kind : std::uint8_t { block_barrier, warp_barrier, warp_exchange };

  Kind kind = Kind::block_barrier;
  std::vector<Id> arrivals;  ///< the visits in which they came to it
  bool is_complete = true;   ///< else they were still waiting when the block ended
};

/// A finding of the recorded run that concerns this block.
struct Fault {
  Kind kind = Kind::other;
  std::string title;  ///< as the log has it
  Spot spot;
  std::optional<Spot> other;  ///< a race's earlier access, if it is in this block
};

/// A run that is too long to keep whole is recorded a window at a time. A later window begins with
/// the memory as it is then, and each warp's first visit sets the variables that it already has.
struct Window {
  std::uint32_t index = 0;
  std::uint32_t count = 1;  ///< of a block that did not end, those that are known
};

/// Where the run's first finding in a kernel is, or else a block that did not end.
struct Suspect {
  Id launch = none;
  Index3 block{};
  std::uint32_t window = 0;  ///< known only if that is the recorded block
};

struct Recording {
  std::vector<File> files;
  std::vector<Launch> launches;  ///< of the whole run, in the order of their issue
  bool has_all_launches = true;  ///< else the program was stopped some time after the block
  Id launch = none;              ///< none if no kernel ran; then there are no visits
  Index3 block{};
  Window window;
  bool is_complete = true;  ///< it holds all that the block did, up to its end or its faults
  /// The optimised build has a finding that this one, built with -G, lacks.
  bool debug_build_hides_fault = false;
  std::optional<Suspect> suspect;

  std::vector<Type> types;
  std::vector<Scope> scopes;
  std::vector<Variable> variables;
  std::vector<Object> objects;
  std::vector<OutsideWrite> outside_writes;

  std::vector<Call> calls;
  std::vector<Placement> placements;
  /// In the order in which they ran. A lane that faults stops there, and all others run on.
  std::vector<Visit> visits;
  std::vector<Assignment> assignments;
  std::vector<MemoryAccess> accesses;
  std::vector<Meeting> meetings;
  std::vector<Fault> faults;  ///< the run's first comes first

  Streams streams;

  std::vector<std::byte> bytes;
  std::vector<std::int64_t> offsets;
};

}  // namespace casebook::evidence::recording
