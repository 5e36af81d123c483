// Stories that end at a value: one that is not finite, one that was asked about, or a call's.
#include <fmt/format.h>

#include "evidence/names.hpp"
#include "evidence/story/events.hpp"
#include "evidence/story/phrases.hpp"
#include "support/text.hpp"

namespace casebook::evidence::story {
namespace {

std::string pointer_sentence(const facts::FailedCall::Pointer& pointer) {
  const std::string lead =
      fmt::format("The {}, {}, ", pointer.role, format_address(pointer.address));
  if (!pointer.nearest) return lead + "is in no allocation of CUDA's.";
  const facts::MemoryObject& object = *pointer.nearest;
  const std::string what = phrases::object(object) + (object.is_freed ? ", which is freed" : "");
  if (pointer.address < object.base) {
    return fmt::format("{}is {} before the nearest object: {}.", lead,
                       counted(object.base - pointer.address, "byte"), what);
  }
  const std::uint64_t offset = pointer.address - object.base;
  if (offset >= object.size) {
    return fmt::format("{}is {} after the start of the nearest object, and so past its end: {}.",
                       lead, counted(offset, "byte"), what);
  }
  return fmt::format("{}is byte {} of {}. From there it has {}, and the call needs {}.", lead,
                     offset, what, object.size - offset, pointer.span);
}

}  // namespace

Record record_of(const Scene& scene, const facts::NotFinite& stored) {
  return {fmt::format("A kernel stores the {} that it made", phrases::not_finite(stored.value)),
          {fmt::format("It goes to {}.",
                       phrases::byte_of(stored.object, scene.finding.address.value_or(0)))}};
}

Trace steps_of(const Scene& scene, const facts::NotFinite& stored) {
  return {
      {.where = scene.shown(scene.finding.site->device_frames),
       .text = fmt::format("The {} reaches memory, at {}.", phrases::not_finite(stored.value),
                           phrases::byte_of(stored.object, scene.finding.address.value_or(0)))}};
}

Record record_of(const Scene&, const facts::Answer& answer) {
  using enum facts::Answer::Outcome;
  const std::string place = phrases::file_and_line(answer.asked);
  const std::string subject = answer.subject.empty() ? "that element" : answer.subject;
  switch (answer.outcome) {
    case of_line:
      return {fmt::format("How {} got its value", place)};
    case of_value:
      return {fmt::format("How {} got its value", subject)};
    case not_run:
      return {fmt::format("The thread does not run {}", place)};
    case unwritten:
      return {fmt::format("Nothing wrote {}", subject)};
    case only_by_host:
      return {fmt::format("No kernel wrote {}", subject)};
    case divided:
      return {"An integer is divided by zero"};
    case unknown:
      break;
  }
  return {"The trace does not reach back to that value"};
}

Trace steps_of(const Scene& scene, const facts::Answer& answer) {
  if (answer.outcome != facts::Answer::Outcome::unwritten || !answer.object) return {};
  return {
      {.where = scene.shown(answer.object->allocated),
       .text = fmt::format("No kernel, copy or memset has written {}, which is made here.",
                           phrases::byte_of(*answer.object, scene.finding.address.value_or(0)))}};
}

/// A failed call words its own record.
Record record_of(const Scene& scene, const facts::FailedCall&) {
  return {scene.finding.site->title, scene.finding.site->details};
}

Trace steps_of(const Scene& scene, const facts::FailedCall& call) {
  const Site& site = *scene.finding.site;
  if (!site.api_error) return {};
  TraceStep step{
      .where = scene.shown(site.host_frames),
      .text = fmt::format("{} fails with {}.", site.api_error->call, site.api_error->name)};
  // A pointer's sentence says all that the reason does.
  if (call.pointers.empty() || !call.pointers[0].nearest) {
    for (const std::string& detail : site.details) step.text += ' ' + detail;
  }
  for (const facts::FailedCall::Pointer& pointer : call.pointers) {
    step.text += ' ' + pointer_sentence(pointer);
    step.values.push_back(address_card(pointer.role, pointer.address));
  }
  return {std::move(step)};
}

}  // namespace casebook::evidence::story
