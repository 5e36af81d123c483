// Allocations that are read before they are written, or never freed.
#include <fmt/format.h>

#include "evidence/story/events.hpp"
#include "evidence/story/phrases.hpp"
#include "support/text.hpp"

namespace casebook::evidence::story {
namespace {

std::string unwritten_bytes(const facts::UninitializedRead& read) {
  if (read.gap_end - read.gap_begin == 1) return fmt::format("byte {}", read.gap_begin);
  return fmt::format("bytes {} to {}", read.gap_begin, read.gap_end - 1);
}

}  // namespace

Record record_of(const Scene& scene, const facts::UninitializedRead& read) {
  const std::string size = counted(scene.finding.size.value_or(0), "byte");
  return {
      scene.finding.thread
          ? "Uninitialized __global__ memory read of size " + size
          : fmt::format("Copy of {} to the host reads uninitialized __global__ memory", size),
      {fmt::format("Nothing has written {} of the allocation{}.", unwritten_bytes(read),
                   read.is_in_reused_block ? " since the pool handed that block out again" : "")}};
}

Trace steps_of(const Scene& scene, const facts::UninitializedRead& read) {
  const facts::MemoryObject& allocation = read.allocation;
  const Site& site = *scene.finding.site;
  if (read.is_in_reused_block) {
    Trace trace = allocation_step(scene, allocation, ". A pool cuts it into blocks");
    trace.push_back(
        {.where = scene.shown(site.device_frames),
         .text = fmt::format("{} reads {} of it, in a block that the pool has handed out again. "
                             "What is there is an earlier owner's: nothing has written it since.",
                             phrases::thread(scene.finding.thread, scene.finding.block),
                             unwritten_bytes(read)),
         .values = {address_card("address", allocation.base + read.gap_begin)}});
    return trace;
  }
  Trace trace = allocation_step(scene, allocation, ". New device memory holds no defined value");
  trace.push_back(
      {.where = scene.shown(scene.finding.thread ? site.device_frames : site.host_frames),
       .text = fmt::format(
           "{} reads {} of the allocation, which no kernel, copy or memset has written. {}",
           scene.finding.thread ? phrases::thread(scene.finding.thread, scene.finding.block)
                                : "This copy",
           unwritten_bytes(read),
           read.bytes_written == 0 ? "Nothing in it has been written."
                                   : fmt::format("Of its {} bytes, {} have been.", allocation.size,
                                                 read.bytes_written)),
       .values = {address_card("address", allocation.base + read.gap_begin),
                  count_card("offset in bytes", read.gap_begin),
                  count_card("bytes never written", allocation.size - read.bytes_written)}});
  return trace;
}

Record record_of(const Scene&, const facts::Leak& leak) {
  const bool on_heap = leak.allocation.kind == facts::MemoryObject::Kind::heap;
  return {fmt::format("Leaked {}{}", counted(leak.allocation.size, "byte"),
                      on_heap ? " on the device heap" : "")};
}

Trace steps_of(const Scene& scene, const facts::Leak& leak) {
  Trace trace = allocation_step(scene, leak.allocation);
  if (trace.empty()) return trace;
  trace.push_back({.where = trace.front().where,
                   .text = "The program ends, and nothing has freed that allocation."});
  return trace;
}

}  // namespace casebook::evidence::story
