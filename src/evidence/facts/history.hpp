// How a value came to be: the lines that it went through, in any thread and on the host.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "evidence/facts/memory_object.hpp"
#include "evidence/finding.hpp"

namespace casebook::evidence::facts {

/// One thread of one launch. Launches are counted as they run.
struct Actor {
  std::uint32_t launch = 0;
  std::string kernel;
  Index3 block{};
  Index3 thread{};

  bool operator==(const Actor&) const = default;
};

/// The one operation of a line at which a value goes wrong.
struct Turn {
  OriginKind kind = OriginKind::wrap;
  std::string operation;  ///< "*", or a function's name; empty for a conversion
  std::vector<TraceValue> inputs;
  TraceValue result;
};

/// What one line did to one value.
struct Deed {
  enum class Kind : std::uint8_t {
    // Of a thread.
    assignment,
    argument,  ///< a call gives `target` to the function `name`
    returned,  ///< by the function `name`
    computed,  ///< a value with no name, as in an optimised build
    test,
    store,
    atomic,
    address,         ///< of the access that the story is about
    untraced_store,  ///< only its line and its thread are known
    // Of the host. `name` is the kernel's or the API function's.
    launch,
    host_write,
    allocation,  ///< its operands are factors whose product it falls short of by k * 2^32 bytes
    host_overflow,
    // Read from the source, since nothing records the host's variables or a constant.
    definition,
    declaration,  ///< of an array
  };

  /// On a line that did not run, or on bytes that were not written.
  enum class Bearing : std::uint8_t { none, skips_line, skips_write, ends_writes, nearest_write };

  Kind kind = Kind::assignment;
  Frame where;
  std::optional<Actor> actor;
  std::string name;
  std::string target;         ///< what it sets: "span.first", "table[m]"
  std::string expression;     ///< the source's own; empty unless it is certain which one ran
  bool is_statement = false;  ///< `expression` holds the target too, as in `sum += x`
  std::optional<TraceValue> value;
  std::vector<TraceValue> operands;  ///< under the source's names, where they have any

  std::string relation;  ///< of a test that is one comparison: "<"
  std::vector<TraceValue> compared;
  Bearing bearing = Bearing::none;
  int skipped_line = 0;

  std::optional<MemoryObject> object;  ///< with the bytes that it writes
  std::uint64_t offset = 0;
  std::uint64_t size = 0;
  std::optional<LaunchShape> shape;

  std::optional<Turn> turn;
  bool repeats = false;  ///< earlier rounds of a loop fed it too
  /// How far it is from the story's end. At 0, the story cannot do without it.
  std::uint32_t distance = 0;
};

/// A block that has to be traced. The write to `address`, if there is one, is what matters in it.
struct WantedBlock {
  std::optional<std::uint32_t> launch;  ///< none: of every launch
  Index3 block{};
  std::uint64_t address = 0;

  bool operator==(const WantedBlock&) const = default;
};

struct History {
  static constexpr std::size_t most_deeds = 96;
  static constexpr std::size_t most_operands = 8;
  static constexpr std::size_t longest_text = 240;

  std::vector<Deed> deeds;  ///< in the order in which they happened
  bool is_of_debug_build = false;
  std::vector<WantedBlock> untraced;  ///< with these, another run would know more
};

}  // namespace casebook::evidence::facts
