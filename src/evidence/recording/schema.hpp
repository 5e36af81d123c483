#pragma once

#include <concepts>
#include <type_traits>

#include "evidence/recording/recording.hpp"

// The order of the fields in a recording's file, listed once for both writing and reading. Any
// change needs a new `file_format`.
namespace casebook::evidence::recording {

/// An Id or a number that lies near the one in the element before it. Its difference is stored.
template <typename Number>
struct Near {
  Number& value;
  unsigned slot;  ///< tells the fields of one struct apart
};
template <typename Number>
Near(Number&, unsigned) -> Near<Number>;

template <typename Given>
void each_field(auto& io, Given& it) {
  using T = std::remove_const_t<Given>;
  if constexpr (std::same_as<T, Line>) {
    io(it.file, it.number);
  } else if constexpr (std::same_as<T, File>) {
    io(it.name, it.is_own);
  } else if constexpr (std::same_as<T, Launch>) {
    io(it.kernel, it.shape.grid, it.shape.block, it.dynamic_shared_bytes, it.issued_at,
       it.defined_at);
  } else if constexpr (std::same_as<T, Member>) {
    io(it.name, it.type, it.offset, it.first_bit, it.bits);
  } else if constexpr (std::same_as<T, Enumerator>) {
    io(it.name, it.value);
  } else if constexpr (std::same_as<T, Type>) {
    io(it.kind, it.name, it.size, it.element, it.members, it.enumerators);
  } else if constexpr (std::same_as<T, Scope>) {
    io(it.parent);
  } else if constexpr (std::same_as<T, Variable>) {
    io(it.name, it.type, it.scope, it.declared, it.is_parameter, it.object);
  } else if constexpr (std::same_as<T, Frame>) {
    io(it.function, it.file, it.line);
  } else if constexpr (std::same_as<T, facts::MemoryObject>) {
    io(it.kind, it.base, it.size, it.name, it.is_freed, it.allocated, it.released);
  } else if constexpr (std::same_as<T, Extent>) {
    io(Near{it.offset, 0}, it.size, it.state, Near{it.writer, 1}, Near{it.bytes, 2});
  } else if constexpr (std::same_as<T, Object>) {
    io(it.memory, it.address, it.extents);
  } else if constexpr (std::same_as<T, OutsideWrite>) {
    io(it.call, it.line, it.launch, it.block, it.thread);
  } else if constexpr (std::same_as<T, Call>) {
    io(it.function, Near{it.caller, 0}, it.called_from, it.callers_scope);
  } else if constexpr (std::same_as<T, Placement>) {
    io(it.variable, Near{it.call, 0}, Near{it.address, 1});
  } else if constexpr (std::same_as<T, Visit>) {
    io(it.warp, it.lanes, it.entering, it.line, Near{it.call, 0}, it.scope,
       Near{it.first_assignment, 1}, Near{it.first_access, 2});
  } else if constexpr (std::same_as<T, Assignment>) {
    io(it.variable, Near{it.call, 0}, it.lanes, it.offset, it.size, Near{it.bytes, 1});
  } else if constexpr (std::same_as<T, MemoryAccess>) {
    io(it.access, it.object, it.lanes, it.size, it.is_refused, Near{it.offsets, 0},
       Near{it.bytes, 1});
  } else if constexpr (std::same_as<T, Meeting>) {
    io(it.kind, it.arrivals, it.is_complete);
  } else if constexpr (std::same_as<T, Spot>) {
    io(it.visit, it.lane, it.access);
  } else if constexpr (std::same_as<T, Fault>) {
    io(it.kind, it.title, it.spot, it.other);
  } else if constexpr (std::same_as<T, Suspect>) {
    io(it.launch, it.block, it.window);
  } else if constexpr (std::same_as<T, Operation>) {
    io(it.kind, it.stream, it.name, it.issued_at, it.subject, it.waits_for, it.left_out_before);
  } else if constexpr (std::same_as<T, MissingEdge>) {
    io(it.first.operation, it.first.access, it.second.operation, it.second.access, it.allocated_at);
  } else {
    static_assert(std::same_as<T, Recording>);
    io(it.files, it.launches, it.has_all_launches, it.launch, it.block, it.window.index,
       it.window.count, it.is_complete, it.debug_build_hides_fault, it.suspect);
    io(it.types, it.scopes, it.variables, it.objects, it.outside_writes);
    io(it.calls, it.placements, it.visits, it.assignments, it.accesses, it.meetings, it.faults);
    io(it.streams.operations, it.streams.missing_edges, it.offsets, it.bytes);
  }
}

}  // namespace casebook::evidence::recording
