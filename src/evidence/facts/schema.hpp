#pragma once

#include <array>
#include <concepts>
#include <string_view>
#include <type_traits>
#include <variant>

#include "evidence/facts/trace_facts.hpp"

// The log's name for each field and each enum's value, listed once for both writing and reading.
// A `fields` function gives each member to `io`; `io.hex` is for addresses and bit patterns.
namespace casebook::evidence::facts::schema {

template <typename... Words>
constexpr auto word_list(Words... words) {
  return std::array<std::string_view, sizeof...(words)>{words...};
}

// Each list is in the order of its enum, or of the variant.
constexpr auto event_words = word_list(
    "bad_access", "uninitialized_read", "unwritten_value", "outside_shuffle", "uneven_rounds",
    "skipped_barrier", "leak", "race", "split_barrier", "stall", "abort", "stream_race",
    "freed_in_use", "used_before_allocation", "host_race", "bad_host_access");
static_assert(event_words.size() == std::variant_size_v<Event>);

constexpr auto words(AccessFault) {
  return word_list("outside", "misaligned", "released", "dead_frame", "read_only");
}
constexpr auto words(AbortCause) {
  return word_list("assertion", "trap", "stack_overflow", "not_in_mask", "bad_call", "bad_free",
                   "copy_source_size", "mbarrier_not_shared", "mbarrier_unset",
                   "mbarrier_invalidated", "mbarrier_overwritten", "mbarrier_count",
                   "mbarrier_overrun", "bad_barrier", "partial_warp", "tile_pointers_differ",
                   "tile_strides_differ", "tile_pointer_misaligned", "tile_stride_misaligned",
                   "tile_in_local_memory");
}
constexpr auto words(UseKind) { return word_list("branch", "address", "result", "argument"); }
constexpr auto words(Distance) {
  return word_list("same_thread", "same_warp", "same_block", "other_block");
}
constexpr auto words(RaceCause) {
  return word_list("unordered", "only_volatile", "access_scope", "no_fence", "fence_scope");
}
constexpr auto words(SyncKind) {
  return word_list("barrier", "partial_barrier", "warp_sync", "warp_exchange", "fence",
                   "phase_wait");
}
constexpr auto words(CopyStage) {
  return word_list("starting", "uncommitted", "committed", "tracked", "waited_for",
                   "landed_with_phase");
}
constexpr auto words(MemoryObject::Kind) {
  return word_list("device", "managed", "pinned", "heap", "device_variable", "constant_variable",
                   "parameters", "shared_variable", "dynamic_shared", "other_shared", "frame");
}
constexpr auto words(Crowd::State) { return word_list("running", "at_warp_sync", "at_barrier"); }
constexpr auto words(Comparison::Relation) { return word_list("eq", "ne", "lt", "le", "gt", "ge"); }
constexpr auto words(Operation) {
  return word_list("literal", "special", "parameter", "loaded", "frame", "omitted", "unknown",
                   "add", "subtract", "multiply", "divide", "remainder", "shift_left",
                   "shift_right", "and", "or", "xor", "multiply_high", "negate", "not", "absolute",
                   "extend", "narrow", "to_integer", "to_float", "select", "rebase", "skipped",
                   "minimum", "maximum", "other");
}
static_assert(words(Operation{}).size() == static_cast<std::size_t>(Operation::other) + 1);

/// The struct, const for writing or not for reading.
template <typename Given, typename Struct>
concept Of = std::same_as<std::remove_const_t<Given>, Struct>;

void fields(auto& io, Of<Frame> auto& frame) {
  io("function", frame.function)("file", frame.file)("line", frame.line)("module", frame.module);
}

void fields(auto& io, Of<RelatedPlace> auto& place) {
  io("access", place.access)("thread", place.thread)("block", place.block)("frames", place.frames);
}

void fields(auto& io, Of<MemoryObject> auto& object) {
  io("kind", object.kind).hex("base", object.base)("size", object.size)("name", object.name);
  io("is_freed", object.is_freed)("allocated", object.allocated)("released", object.released);
}

void fields(auto& io, Of<Number> auto& number) {
  io("type", number.type)("width", number.width).hex("bits", number.bits);
}

void fields(auto& io, Of<Comparison> auto& test) {
  io("relation", test.relation)("left", test.left)("right", test.right)("holds", test.holds);
}

void fields(auto& io, Of<Damage> auto& damage) {
  io.hex("true_bits", damage.true_bits)("loss", damage.loss)("is_signed", damage.is_signed);
}

void fields(auto& io, Of<Load> auto& load) {
  io.hex("address", load.address)("object", load.object);
}

void fields(auto& io, Of<Line> auto& line) { io("scope", line.scope)("line", line.number); }

void fields(auto& io, Of<Value> auto& value) {
  io("op", value.operation);
  fields(io, value.number);
  io("is_address", value.is_address)("inputs", value.inputs)("stack", value.stack);
  io("instruction", value.instruction)("name", value.name)("damage", value.damage);
  io("test", value.test)("load", value.load)("named_on", value.named_on);
}

void fields(auto& io, Of<Assignment> auto& assignment) {
  fields(io, assignment.line);
  io("variable", assignment.variable)("declares_pointer", assignment.declares_pointer);
  io("operators", assignment.operators)("calls", assignment.calls)("is_load", assignment.is_load);
}

void fields(auto& io, Of<ValueSlice> auto& slice) {
  io("values", slice.values)("scopes", slice.scopes)("stacks", slice.stacks);
  io("objects", slice.objects)("assignments", slice.assignments);
  io("kernel", slice.kernel)("user", slice.user);
}

void fields(auto& io, Of<ReturnedCall> auto& call) {
  io("heading", call.heading)("address_taken", call.address_taken);
  io("returned", call.returned)("call", call.call);
}

void fields(auto& io, Of<SharedPacking> auto& packing) {
  io("alignment", packing.alignment)("offset", packing.offset)("previous", packing.previous);
}

void fields(auto& io, Of<BadAccess> auto& bad) {
  io("cause", bad.cause)("nearest", bad.nearest)("returned_call", bad.returned_call);
  io("address", bad.address)("intended", bad.intended)("packing", bad.packing);
  io.hex("lossless_address", bad.lossless_address);
  io("pointer", bad.pointer)("pointer_is_null", bad.pointer_is_null);
}

void fields(auto& io, Of<UninitializedRead> auto& read) {
  io("allocation", read.allocation)("gap_begin", read.gap_begin)("gap_end", read.gap_end);
  io("bytes_written", read.bytes_written)("address", read.address);
}

void fields(auto& io, Of<ValueUse> auto& use) {
  io("kind", use.kind)("frames", use.frames)("thread", use.thread)("is_computed", use.is_computed);
}

void fields(auto& io, Of<UnwrittenValue> auto& value) {
  io("object", value.object)("writer", value.writer)("use", value.use);
}

void fields(auto& io, Of<OutsideShuffle> auto& shuffle) {
  io("mask", shuffle.mask)("lane", shuffle.lane)("source_lane", shuffle.source_lane);
  io("use", shuffle.use);
}

void fields(auto& io, Of<Leak> auto& leak) { io("allocation", leak.allocation); }

void fields(auto& io, Of<Synchronisation> auto& sync) {
  io("kind", sync.kind)("frames", sync.frames);
}

void fields(auto& io, Of<RacingCopy> auto& copy) {
  io("stage", copy.stage)("meets_copy", copy.meets_copy)("commit", copy.commit)("wait", copy.wait);
  io("allowed", copy.allowed)("newer_groups", copy.newer_groups)("others_wait", copy.others_wait);
}

void fields(auto& io, Of<Race> auto& race) {
  io("object", race.object)("distance", race.distance)("earlier", race.earlier);
  io("last_barrier", race.last_barrier)("between", race.between)("cause", race.cause);
  io("earlier_has_block_scope", race.earlier_has_block_scope)("flag_set", race.flag_set);
  io("flag_read", race.flag_read)("block_fence", race.block_fence)("copy", race.copy);
}

void fields(auto& io, Of<Crowd> auto& crowd) {
  io("state", crowd.state)("frames", crowd.frames)("threads", crowd.threads);
  io("mask", crowd.mask)("awaited", crowd.awaited);
}

void fields(auto& io, Of<SplitBarrier> auto& barrier) {
  io("crowds", barrier.crowds)("block_size", barrier.block_size);
}

void fields(auto& io, Of<UnevenRounds> auto& rounds) {
  io("behind", rounds.behind)("ahead", rounds.ahead)("lead", rounds.lead);
  io("bypass", rounds.bypass)("block_size", rounds.block_size);
}

void fields(auto& io, Of<SkippedBarrier> auto& barrier) {
  io("waiting", barrier.waiting)("skipping", barrier.skipping);
  io("bypass", barrier.bypass)("block_size", barrier.block_size);
}

void fields(auto& io, Of<AwaitedPhase> auto& phase) {
  io("object", phase.object).hex("address", phase.address)("number", phase.number);
  io("initialised", phase.initialised)("expected", phase.expected)("missing", phase.missing);
  io("arrived", phase.arrived)("waiting", phase.waiting)("exited", phase.exited);
}

void fields(auto& io, Of<Stall> auto& stall) {
  io("cycle_steps", stall.cycle_steps)("awaits_memory", stall.awaits_memory);
  io("blocks_not_started", stall.blocks_not_started);
  io("crowds", stall.crowds)("block_size", stall.block_size)("phases", stall.phases);
}

void fields(auto& io, Of<Abort> auto& abort) {
  io("cause", abort.cause)("threads", abort.threads)("condition", abort.condition);
  io.hex("value", abort.value)("call_depth", abort.call_depth);
  io("other", abort.other);
}

void fields(auto& io, Of<StreamWork> auto& work) {
  io("stream", work.stream)("call", work.call)("kernel", work.kernel);
  io("host_frames", work.host_frames)("access", work.access)("device_frames", work.device_frames);
}

void fields(auto& io, Of<StreamRace> auto& race) {
  io("allocation", race.allocation)("earlier", race.earlier)("later", race.later);
}

void fields(auto& io, Of<FreedInUse> auto& freed) {
  io("allocation", freed.allocation)("use", freed.use)("free", freed.free);
}

void fields(auto& io, Of<UsedBeforeAllocation> auto& early) {
  io("allocation", early.allocation)("use", early.use);
}

void fields(auto& io, Of<HostRace> auto& race) {
  io("allocation", race.allocation)("work", race.work);
}

void fields(auto& io, Of<BadHostAccess> auto& bad) { io("nearest", bad.nearest); }

}  // namespace casebook::evidence::facts::schema
