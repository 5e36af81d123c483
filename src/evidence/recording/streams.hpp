#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "evidence/finding.hpp"
#include "evidence/recording/ids.hpp"

// What the host asked of the streams over the whole run, and what CUDA orders.
namespace casebook::evidence::recording {

/// Streams are numbered in the order of their creation, from 1.
inline constexpr std::uint32_t default_stream = 0;
/// In place of a stream: the host does it itself.
inline constexpr std::uint32_t on_host = ~std::uint32_t{0};

/// It follows what was issued earlier in its own stream, and all that the host did before.
struct Operation {
  enum class Kind : std::uint8_t {
    launch,
    copy_to_device,
    copy_to_host,
    copy,  ///< within the device, or within the host
    memset,
    allocation,
    free,
    host_function,
    event_record,
    event_wait,
    synchronisation,
    host_access,  ///< noted only as an end of a MissingEdge
  };

  Kind kind = Kind::launch;
  std::uint32_t stream = on_host;
  std::string name;  ///< a launch's kernel, without its parameters; else the API function
  Line issued_at;    ///< the innermost host line of the user's own
  /// A launch's place among the run's launches, from 0; an event's number, from 1; or the address
  /// of what is allocated or freed.
  std::uint64_t subject = 0;
  /// Earlier operations of other streams, by an event, a synchronisation or the default stream.
  std::vector<Id> waits_for;
  std::uint64_t left_out_before = 0;  ///< operations between the previous one and this
};

/// Two operations use one allocation, and nothing makes the second wait for the first.
struct MissingEdge {
  struct End {
    Id operation = none;
    std::optional<Access> access;  ///< empty for an allocation or a free
  };

  End first;  ///< the use before a free, the allocation before a use, or else the earlier issued
  End second;
  Line allocated_at;
};

/// Of a long run: its start, its end, and what surrounds the recorded launch and the missing edges.
struct Streams {
  std::vector<Operation> operations;  ///< in the order of their issue
  std::vector<MissingEdge> missing_edges;
};

/// Throws InputError if an Id points nowhere, or an operation waits for a later one.
void validate(const Streams& streams, std::size_t file_count);

}  // namespace casebook::evidence::recording
