#include "simulator/tracer/wrong_address.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>

#include "simulator/machine/address_space.hpp"
#include "simulator/tracer/pointers.hpp"

namespace casebook::simulator::tracer {
namespace {

using facts::MemoryObject;

bool is_host_memory(std::uint64_t address) {
  const auto page = static_cast<std::uint64_t>(sysconf(_SC_PAGESIZE));
  return msync(reinterpret_cast<void*>(address / page * page), page, MS_ASYNC) == 0;
}

std::uint64_t element_size(Program& program, Id type) {
  while (program.type(type).kind == rec::Type::Kind::array) type = program.type(type).element;
  return program.type(type).size;
}

void tell_array(Flow& flow, Chronicle& chronicle, const Base& array, Time time) {
  const rec::Type& type = flow.program.type(array.type);
  if (type.kind != rec::Type::Kind::array || element_size(flow.program, array.type) == 0) return;
  const evidence::Frame declared = flow.program.frame(array.declared);
  chronicle.host.add_definitions(
      definitions_of_length(flow.program.sources(), declared, array.name), time, 2);
  chronicle.host.add({.kind = facts::Deed::Kind::declaration,
                      .where = declared,
                      .target = array.name,
                      .size = type.size / element_size(flow.program, array.type)},
                     time);
}

/// Returns whether the path starts at one.
bool tell_host_pointer(Flow& flow, Chronicle& chronicle, const std::vector<ValueId>& path) {
  const Value& first = flow.graph[path.back()];
  const bool is_given =
      first.operation == Operation::parameter || first.operation == Operation::loaded;
  if (!is_given || flow.object_at(first.bits, nullptr) || !is_host_memory(first.bits)) return false;
  if (first.operation == Operation::parameter) {
    chronicle.host.blame_pointer(first);
  } else {
    chronicle.blame(path, {.kind = evidence::OriginKind::host_pointer,
                           .result = {"", evidence::ValueType::address, 64, first.bits}});
  }
  return chronicle.blames_nothing = true;
}

}  // namespace

void tell_wrong_address(Flow& flow, Chronicle& chronicle, const Step& access, ValueId address,
                        facts::BadAccess& bad) {
  flow.link_all(address);
  const std::vector<ValueId> path = pointer_path(flow, address);
  const Value& first = flow.graph[path.back()];
  const TracedLaunch& launch = *access.spot.thread.block->launch;
  const std::uint64_t size =
      access.spot.instruction->type.bytes * access.spot.instruction->elements;
  const std::uint64_t reached = within_space(access.accessed);
  const bool is_global = reached == access.accessed;
  chronicle.start_at(address);
  if (bad.cause == facts::AccessFault::outside && is_global &&
      tell_host_pointer(flow, chronicle, path)) {
    bad.pointer_is_hosts = true;
    return;
  }

  const std::optional<Base> variable = named_base(flow, path, true);
  bad.pointer_is_null = first.is_address && first.bits == 0;
  if (variable && address_space::local.contains(variable->address)) {
    bad.intended = {MemoryObject::Kind::frame, within_space(variable->address),
                    flow.program.type(variable->type).size, variable->name};
  } else if (is_global && first.is_address && !bad.intended) {
    bad.intended = flow.object_at(first.bits, nullptr);
  }
  if (const std::optional<Base> base = named_base(flow, path))
    bad.element_size = element_size(flow.program, base->type);

  if (bad.cause == facts::AccessFault::outside) {
    Blame blame = find_losses(flow.graph, flow.program, address, true, Suspicion::any_loss);
    const std::uint64_t meant = reached + blame.error;
    if (is_global && blame.error != 0 && !bad.intended)
      bad.intended = flow.object_at(meant, nullptr);
    if (blame.error != 0 && bad.intended && bad.intended->holds(meant, size)) {
      bad.lossless_address = meant;
    } else {
      blame = find_losses(flow.graph, flow.program, address, true, Suspicion::plain_mistakes);
    }
    chronicle.blame(std::move(blame));
  }
  if (!bad.intended) return;
  const bool overruns = bad.cause == facts::AccessFault::outside && !bad.lossless_address &&
                        reached >= bad.intended->base;
  chronicle.host.add_allocation(*bad.intended, access.spot.where.line,
                                overruns ? &flow.life_of(access.spot.thread) : nullptr,
                                overruns ? reached + size - bad.intended->base : 0);
  if (!overruns) return;
  if (bad.intended->kind == MemoryObject::Kind::dynamic_shared) {
    chronicle.host.use_configuration(launch, 2, 0);
  } else if (variable) {
    tell_array(flow, chronicle, *variable, {launch.began.writes, launch.began.tick + 1});
  }
}

std::optional<evidence::Frame> where_taken(Flow& flow, ValueId address) {
  const std::vector<ValueId> path = pointer_path(flow, address);
  const Value& base = flow.graph[path.back()];
  if (base.operation != Operation::frame) return std::nullopt;
  for (auto id = path.rbegin(); id != path.rend(); ++id) {
    const Value& value = flow.graph[*id];
    if (value.operation != Operation::add || value.spot.call != base.spot.call) continue;
    const evidence::Frames frames = value.spot.call->function->frames_at(*value.spot.instruction);
    if (frames.front().line != 0) return frames.front();
  }
  return std::nullopt;
}

}  // namespace casebook::simulator::tracer
