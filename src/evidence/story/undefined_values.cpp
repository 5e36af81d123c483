// Values that nothing defined, from shared or local memory or a shuffle, and what they decide.
#include <fmt/format.h>

#include "evidence/names.hpp"
#include "evidence/story/events.hpp"
#include "evidence/story/phrases.hpp"

namespace casebook::evidence::story {
namespace {

std::string use_phrase(const facts::ValueUse& use) {
  const std::string subject = use.is_computed ? "a value computed from it" : "that value";
  switch (use.kind) {
    case facts::UseKind::branch:
      return subject + " decides a branch";
    case facts::UseKind::address:
      return subject + " is part of an address";
    case facts::UseKind::argument:
      return subject + " is passed to printf, malloc or free";
    case facts::UseKind::result:
      break;
  }
  return subject + " is written to global memory";
}

std::string use_detail(const Scene& scene, const facts::ValueUse& use) {
  return fmt::format("At {}, {}.", phrases::file_and_line(scene.shown(use.frames)),
                     use_phrase(use));
}

TraceStep use_step(const Scene& scene, const facts::ValueUse& use) {
  const std::string where = use.thread ? ", in thread " + format_index(*use.thread) : "";
  return {.where = scene.shown(use.frames),
          .text = fmt::format("Here{}, {}.", where, use_phrase(use))};
}

/// Why the source lane gives nothing.
std::string absence(const facts::OutsideShuffle& shuffle) {
  const bool is_named = (shuffle.mask >> shuffle.source_lane % 32 & 1U) != 0;
  return is_named ? "which has exited, or holds no thread"
                  : fmt::format("which the mask 0x{:08x} leaves out", shuffle.mask);
}

}  // namespace

Record record_of(const Scene& scene, const facts::UnwrittenValue& value) {
  return {fmt::format("Use of a value from uninitialized {} memory",
                      phrases::space(scene.finding.space)),
          {fmt::format("Nothing has written {}.",
                       phrases::byte_of(value.object, scene.finding.address.value_or(0))),
           use_detail(scene, value.use)}};
}

Trace steps_of(const Scene& scene, const facts::UnwrittenValue& value) {
  const std::uint64_t address = scene.finding.address.value_or(0);
  Trace trace;
  if (!value.writer.empty()) {
    trace.push_back({.where = scene.shown(value.writer),
                     .text = fmt::format("This line writes a part of {}, but not all of it.",
                                         phrases::object(value.object))});
  }
  trace.push_back({.where = scene.shown(scene.finding.site->device_frames),
                   .text = fmt::format(
                       "{} {} {}, which nothing has written. On a GPU it holds whatever {}.",
                       phrases::thread(scene.finding.thread, scene.finding.block),
                       phrases::verb(scene.finding.access), phrases::byte_of(value.object, address),
                       value.object.is_shared() ? "an earlier block left there"
                                                : "an earlier call or thread left there"),
                   .values = {count_card("offset in bytes", address - value.object.base),
                              count_card("size in bytes", value.object.size)}});
  trace.push_back(use_step(scene, value.use));
  return trace;
}

Record record_of(const Scene& scene, const facts::OutsideShuffle& shuffle) {
  return {"Use of a value shuffled from a lane that takes no part",
          {fmt::format("Lane {} reads lane {}, {}.", shuffle.lane, shuffle.source_lane,
                       absence(shuffle)),
           use_detail(scene, shuffle.use)}};
}

Trace steps_of(const Scene& scene, const facts::OutsideShuffle& shuffle) {
  return {{.where = scene.shown(scene.finding.site->device_frames),
           .text = fmt::format("Lane {} shuffles from lane {}, {}. What it gets is undefined: it "
                               "need be neither that lane's value nor 0.",
                               shuffle.lane, shuffle.source_lane, absence(shuffle)),
           .values = {count_card("lane", shuffle.lane),
                      count_card("source lane", shuffle.source_lane),
                      {"mask", ValueType::address, 32, shuffle.mask}}},
          use_step(scene, shuffle.use)};
}

}  // namespace casebook::evidence::story
