// Accesses that are out of bounds, misaligned, or to memory whose life has ended.
#include <fmt/format.h>

#include <algorithm>

#include "evidence/function_name.hpp"
#include "evidence/names.hpp"
#include "evidence/story/events.hpp"
#include "evidence/story/phrases.hpp"
#include "support/text.hpp"

namespace casebook::evidence::story {
namespace {

using facts::AccessFault;
using facts::MemoryObject;

std::string packing_sentence(const facts::BadAccess& bad) {
  if (!bad.packing || !bad.nearest) return "";
  return fmt::format(
      "{0} is declared with an alignment of only {1}, and ptxas puts it at byte {2} of shared "
      "memory, after {3}. Declare it with __align__(16) to read or write it in wider pieces.",
      bad.nearest->name, counted(bad.packing->alignment, "byte"), bad.packing->offset,
      phrases::object(bad.packing->previous));
}

/// What the finding's fields cannot say; empty if there is nothing.
std::string detail_of(const facts::BadAccess& bad) {
  if (bad.cause == AccessFault::read_only) return "Kernels can only read this memory.";
  if (bad.packing) return packing_sentence(bad);
  if (bad.cause == AccessFault::dead_frame) {
    if (!bad.returned_call) return "The address is in the stack frame of a call that has returned.";
    return fmt::format("The address is in the stack frame of {}, which returned at {}.",
                       short_name(bad.returned_call->heading.function),
                       phrases::file_and_line(bad.returned_call->returned));
  }
  if (bad.cause != AccessFault::outside || !bad.nearest) return "";
  const MemoryObject& nearest = *bad.nearest;
  if (nearest.kind == MemoryObject::Kind::frame) {
    return "The nearest object is a stack frame of this thread.";
  }
  if (nearest.is_freed) return "The nearest allocation has been freed.";
  if (nearest.name.empty() && !nearest.is_shared()) return "";
  return fmt::format("The nearest object is {}.", phrases::object(nearest));
}

class AccessStory {
 public:
  AccessStory(const Scene& scene, const facts::BadAccess& bad)
      : scene_(scene),
        bad_(bad),
        address_(scene.finding.address.value_or(0)),
        size_(std::max<std::uint64_t>(scene.finding.size.value_or(1), 1)),
        access_(scene.shown(scene.finding.site->device_frames)) {}

  Trace tell() {
    if (bad_.cause == AccessFault::dead_frame) {
      tell_dead_frame();
    } else if (bad_.cause == AccessFault::released && bad_.nearest) {
      tell_freed(*bad_.nearest);
    } else {
      tell_wrong_address();
    }
    return std::move(trace_);
  }

 private:
  /// A pool or a smart pointer makes the call, but it is the kernel's own file that decides when.
  Frame owner_of(const Frames& call) const { return scene_.shown_in(call, access_.file); }

  void begin_with(const MemoryObject& object) {
    trace_ = allocation_step(scene_, object);
    if (!trace_.empty()) trace_.front().where = owner_of(object.allocated);
  }

  /// The sentence goes on from "The thread reads 4 bytes at ADDRESS".
  TraceStep& add_access(const std::string& sequel) {
    return trace_.emplace_back(TraceStep{
        .where = access_,
        .text = fmt::format("The thread {} {} at {}{}", phrases::verb(scene_.finding.access),
                            counted(size_, "byte"), format_address(address_), sequel),
        .values = {address_card("address", address_)}});
  }

  void tell_dead_frame() {
    if (!bad_.returned_call) {
      add_access(", in the stack frame of a call that returned long ago.").mark =
          OriginKind::dead_frame;
      return;
    }
    const facts::ReturnedCall& call = *bad_.returned_call;
    const MemoryObject frame = bad_.nearest.value_or(MemoryObject{});
    const std::string function = short_name(call.heading.function);
    trace_ = {
        {.where = call.address_taken.value_or(call.heading),
         .text = fmt::format("A local variable or temporary lives in the stack frame of {}, and "
                             "this line takes its address.",
                             function),
         .values = {address_card("frame", frame.base),
                    count_card("frame size in bytes", frame.size)}},
        {.where = call.returned,
         .text = fmt::format("{} returns. Its frame ends, and the object with it, but a pointer or "
                             "reference to the object gets out.",
                             function),
         .values = {address_card("address", address_)},
         .mark = OriginKind::dead_frame},
        {.where = scene_.shown(call.call),
         .text = "The caller goes on with it. The next call is free to reuse that memory."}};
    add_access(fmt::format(", in the dead frame of {}. A GPU finds there whatever was left last.",
                           function));
  }

  void tell_freed(const MemoryObject& allocation) {
    begin_with(allocation);
    trace_.push_back({.where = owner_of(allocation.released),
                      .text = "This line frees the allocation, but a pointer to it lives on.",
                      .values = {address_card("allocation", allocation.base)},
                      .mark = OriginKind::freed});
    add_access(
        fmt::format(", which is byte {} of the freed allocation.", address_ - allocation.base));
  }

  std::string position() const {
    if (!bad_.intended) {
      if (bad_.pointer_is_hosts) return ", in the host's memory.";
      if (bad_.pointer_is_null) return ". The pointer that it started from is null.";
      if (address_ == 0) return ", the null pointer.";
      return bad_.cause == AccessFault::outside ? ", where there is no memory." : ".";
    }
    const MemoryObject& object = *bad_.intended;
    if (address_ < object.base) {
      return fmt::format(", {} before the start of {}.", counted(object.base - address_, "byte"),
                         phrases::object(object));
    }
    const std::string text = ", which is " + phrases::byte_of(object, address_);
    if (bad_.cause == AccessFault::misaligned) {
      return text + fmt::format(
                        ". An access of {0} bytes needs an address that is a multiple of "
                        "{0}, and this one is {1} more than a multiple.",
                        size_, address_ % size_);
    }
    if (bad_.cause == AccessFault::read_only) return text + ". Kernels can only read it.";
    const std::uint64_t end = object.base + object.size;
    if (address_ < end) return text + ": it runs over the end.";
    return text + (address_ == end ? ": the first byte past the end." : ": past the end.") +
           element_of(object);
  }

  /// Only the pointer's type knows the size of an element: one access can cover several.
  std::string element_of(const MemoryObject& object) const {
    const std::uint64_t size = bad_.element_size;
    const std::uint64_t offset = address_ - object.base;
    if (size <= 1 || offset % size != 0 || object.size % size != 0) return "";
    return fmt::format(" In elements of {}, that is index {} of {}.", counted(size, "byte"),
                       offset / size, object.size / size);
  }

  void tell_wrong_address() {
    if (bad_.intended) begin_with(*bad_.intended);
    TraceStep& access = add_access(position());
    if (bad_.packing) access.text += " " + packing_sentence(bad_);
    if (!bad_.lossless_address || !bad_.intended) return;
    access.text += fmt::format(" Had no bits been lost, it would have been byte {}, inside.",
                               *bad_.lossless_address - bad_.intended->base);
    access.values.push_back(address_card("intended address", *bad_.lossless_address));
  }

  const Scene& scene_;
  const facts::BadAccess& bad_;
  std::uint64_t address_;
  std::uint64_t size_;
  Frame access_;
  Trace trace_;
};

}  // namespace

Record record_of(const Scene& scene, const facts::BadAccess& bad) {
  Record record{fmt::format("Invalid {} {} of size {}", phrases::space(scene.finding.space),
                            phrases::noun(scene.finding.access),
                            counted(scene.finding.size.value_or(0), "byte"))};
  if (std::string detail = detail_of(bad); !detail.empty()) record.details = {std::move(detail)};
  return record;
}

Trace steps_of(const Scene& scene, const facts::BadAccess& bad) {
  return AccessStory(scene, bad).tell();
}

}  // namespace casebook::evidence::story
