#pragma once

#include <array>
#include <concepts>
#include <string_view>
#include <type_traits>
#include <variant>

#include "evidence/facts/question.hpp"
#include "evidence/facts/trace_facts.hpp"

// The log's name for each field and each enum's value, listed once for both writing and reading.
// A `fields` function gives each member to `io`; `io.hex` is for addresses and bit patterns.
namespace casebook::evidence::facts::schema {

template <typename... Words>
constexpr auto word_list(Words... words) {
  return std::array<std::string_view, sizeof...(words)>{words...};
}

// Each list is in the order of its enum, or of the variant.
constexpr auto event_words =
    word_list("bad_access", "uninitialized_read", "unwritten_value", "outside_shuffle",
              "uneven_rounds", "skipped_barrier", "leak", "race", "split_barrier", "stall", "abort",
              "stream_race", "freed_in_use", "used_before_allocation", "host_race",
              "bad_host_access", "not_finite", "failed_call", "answer");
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
constexpr auto words(HostRace::Cause) { return word_list("no_wait", "host_function", "no_fence"); }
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
                   "parameters", "shared_variable", "dynamic_shared", "other_shared", "frame",
                   "pool_block");
}
constexpr auto words(Crowd::State) { return word_list("running", "at_warp_sync", "at_barrier"); }
constexpr auto words(Deed::Kind) {
  return word_list("assignment", "argument", "returned", "computed", "test", "store", "atomic",
                   "address", "untraced_store", "launch", "host_write", "allocation",
                   "host_overflow", "definition", "declaration");
}
constexpr auto words(Deed::Bearing) {
  return word_list("none", "skips_line", "skips_write", "ends_writes", "nearest_write");
}
constexpr auto words(Answer::Outcome) {
  return word_list("of_line", "of_value", "not_run", "unwritten", "only_by_host", "divided",
                   "unknown");
}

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

void fields(auto& io, Of<TraceValue> auto& value) {
  io("name", value.name)("type", value.type)("width", value.width).hex("bits", value.bits);
  io("true_value", value.true_value);
}

void fields(auto& io, Of<LaunchShape> auto& shape) { io("grid", shape.grid)("block", shape.block); }

void fields(auto& io, Of<Actor> auto& actor) {
  io("launch", actor.launch)("kernel", actor.kernel)("block", actor.block)("thread", actor.thread);
}

void fields(auto& io, Of<Turn> auto& turn) {
  io("kind", turn.kind)("operation", turn.operation)("inputs", turn.inputs)("result", turn.result);
}

void fields(auto& io, Of<Deed> auto& deed) {
  io("kind", deed.kind)("where", deed.where)("actor", deed.actor)("name", deed.name);
  io("target", deed.target)("expression", deed.expression)("is_statement", deed.is_statement);
  io("value", deed.value)("operands", deed.operands);
  io("relation", deed.relation)("compared", deed.compared);
  io("bearing", deed.bearing)("skipped_line", deed.skipped_line);
  io("object", deed.object)("offset", deed.offset)("size", deed.size)("shape", deed.shape);
  io("turn", deed.turn)("repeats", deed.repeats)("distance", deed.distance);
}

void fields(auto& io, Of<WantedBlock> auto& wanted) {
  io("launch", wanted.launch)("block", wanted.block).hex("address", wanted.address);
}

void fields(auto& io, Of<History> auto& history) {
  io("deeds", history.deeds)("is_of_debug_build", history.is_of_debug_build);
  io("untraced", history.untraced);
}

void fields(auto& io, Of<Question> auto& question) {
  io("finding", question.finding)("file", question.file)("line", question.line);
  io("block", question.block)("thread", question.thread)("visit", question.visit);
  io("variable", question.variable).hex("address", question.address)("size", question.size);
  io("wrong_output", question.wrong_output)("division_by_zero", question.division_by_zero);
  io("blocks", question.blocks);
}

void fields(auto& io, Of<NotFinite> auto& stored) {
  io("object", stored.object)("value", stored.value);
}

void fields(auto& io, Of<FailedCall::Pointer> auto& pointer) {
  io("role", pointer.role).hex("address", pointer.address)("span", pointer.span);
  io("nearest", pointer.nearest);
}

void fields(auto& io, Of<FailedCall> auto& call) { io("pointers", call.pointers); }

void fields(auto& io, Of<Answer> auto& answer) {
  io("outcome", answer.outcome)("asked", answer.asked)("subject", answer.subject);
  io("object", answer.object);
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
  io("intended", bad.intended)("packing", bad.packing);
  io.hex("lossless_address", bad.lossless_address);
  io("element_size", bad.element_size)("pointer_is_null", bad.pointer_is_null);
  io("pointer_is_hosts", bad.pointer_is_hosts);
}

void fields(auto& io, Of<UninitializedRead> auto& read) {
  io("allocation", read.allocation)("gap_begin", read.gap_begin)("gap_end", read.gap_end);
  io("bytes_written", read.bytes_written)("is_in_reused_block", read.is_in_reused_block);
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
  io("loop_end", race.loop_end);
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
  io("allocation", race.allocation)("work", race.work)("cause", race.cause);
}

void fields(auto& io, Of<BadHostAccess> auto& bad) { io("nearest", bad.nearest); }

}  // namespace casebook::evidence::facts::schema
