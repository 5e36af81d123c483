#include "simulator/runtime/transfer.hpp"

#include <fmt/format.h>

#include <cstring>
#include <memory>
#include <string_view>
#include <vector>

#include "simulator/runtime/graphs/graphs.hpp"
#include "simulator/runtime/lazy_fill.hpp"
#include "simulator/runtime/runtime.hpp"

namespace casebook::simulator {
namespace {

bool is_empty(cudaExtent extent) {
  return extent.width == 0 || extent.height == 0 || extent.depth == 0;
}

/// From the first byte to the last; the largest number if that overflows.
std::uint64_t span_of(Pitched layout, cudaExtent extent) {
  std::uint64_t rows = 0;
  std::uint64_t slices = 0;
  std::uint64_t span = 0;
  const bool overflows = __builtin_mul_overflow(extent.height - 1, layout.row_pitch, &rows) ||
                         __builtin_mul_overflow(extent.depth - 1, layout.slice_pitch, &slices) ||
                         __builtin_add_overflow(rows, slices, &span) ||
                         __builtin_add_overflow(span, extent.width, &span);
  return overflows ? UINT64_MAX : span;
}

/// One end of a copy or a memset, as the program gave it.
struct CopyEnd {
  std::string_view role;
  Pitched layout;
};

/// A failure also tells of the copy's `other` end, since the two are often swapped.
Endpoint check_endpoint(Runtime& runtime, const CopyEnd& operand, const CopyEnd* other,
                        cudaExtent extent, bool must_be_cuda_memory, Issuer issuer) {
  const Pitched layout = operand.layout;
  const auto fail = [&](std::string_view problem) {
    ApiFailure failure{cudaErrorInvalidValue, fmt::format("The {} {}.", operand.role, problem)};
    for (const CopyEnd* const end : {&operand, other}) {
      if (end == nullptr) continue;
      failure.pointers.push_back({std::string(end->role),
                                  reinterpret_cast<std::uint64_t>(end->layout.start),
                                  span_of(end->layout, extent)});
    }
    throw failure;
  };
  if (layout.start == nullptr) fail("is a null pointer");
  const auto address = reinterpret_cast<std::uint64_t>(layout.start);
  const Allocation* allocation = issuer == Issuer::graph
                                     ? runtime.allocator.find_for_graph(layout.start)
                                     : runtime.allocator.find(layout.start);
  if (allocation == nullptr) {
    if (address_space::global.contains(address)) {
      fail(runtime.machine.memory().find(address) != nullptr ? "has been freed"
                                                             : "lies outside every allocation");
    }
    if (must_be_cuda_memory) fail("is not device memory");
    return {layout};
  }
  const std::uint64_t span = span_of(layout, extent);
  if (!allocation->contains(address, span)) {
    fail(fmt::format("needs {} bytes from offset {} of an allocation of {} bytes", span,
                     address - allocation->base, allocation->size));
  }
  return {layout, allocation};
}

template <typename Visit>
void for_each_row(cudaExtent extent, Visit visit) {
  for (std::uint64_t slice = 0; slice < extent.depth; ++slice) {
    for (std::uint64_t row = 0; row < extent.height; ++row) visit(row, slice);
  }
}

/// Whether the call returns only once the copy is done. One from pageable memory to the device does
/// not: it returns when the bytes have been set aside.
bool copy_blocks_host(const Endpoint& to, const Endpoint& from, bool is_async) {
  const auto is_managed = [](const Endpoint& end) {
    return end.allocation != nullptr && end.allocation->kind == Allocation::Kind::managed;
  };
  if (to.is_on_device() && (from.is_on_device() || from.allocation == nullptr)) {
    return !is_async && (is_managed(to) || is_managed(from));
  }
  if (!is_async || to.allocation == nullptr) return true;
  return !to.is_on_device() && !from.is_on_device();
}

StreamJournal::Kind kind_of_copy(const Endpoint& to, const Endpoint& from) {
  using Kind = StreamJournal::Kind;
  if (to.is_on_device() == from.is_on_device()) return Kind::copy;
  return to.is_on_device() ? Kind::copy_to_device : Kind::copy_to_host;
}

/// Reports it if cudaFree took the memory while the transfer was queued.
bool was_freed(Runtime& runtime, const Endpoint& end, evidence::Access access) {
  if (end.allocation == nullptr || end.allocation->live) return false;
  runtime.order_check.on_transfer_after_host_free(*end.allocation, access);
  return true;
}

void run_copy(Runtime& runtime, const Endpoint& to, const Endpoint& from, cudaExtent extent,
              const HostStack& stack) {
  if (was_freed(runtime, to, evidence::Access::write) ||
      was_freed(runtime, from, evidence::Access::read)) {
    return;
  }
  for_each_row(extent, [&](std::uint64_t row, std::uint64_t slice) {
    const std::uint64_t source_offset = from.offset(row, slice);
    if (to.allocation != nullptr) {
      runtime.machine.notify(
          &Observer::on_host_access,
          HostAccess{*to.allocation, to.offset(row, slice), extent.width, evidence::Access::write,
                     stack, from.allocation, source_offset});
    } else if (from.allocation != nullptr) {
      runtime.machine.notify(
          &Observer::on_host_access,
          HostAccess{*from.allocation, source_offset, extent.width, evidence::Access::read, stack,
                     nullptr, 0, false, to.address(row, slice)});
    }
    if (runtime.sampler.is_active() &&
        runtime.sampler.copy(to.allocation, to.offset(row, slice), from.allocation, source_offset,
                             extent.width))
      return;
    std::memmove(to.bytes(row, slice), from.bytes(row, slice), extent.width);
  });
}

void run_memset(Runtime& runtime, const Fill& fill, const HostStack& stack) {
  const Endpoint& to = fill.to;
  const cudaExtent extent = fill.extent;
  const auto value = static_cast<int>(fill.value);
  if (was_freed(runtime, to, evidence::Access::write)) return;
  for_each_row(extent, [&](std::uint64_t row, std::uint64_t slice) {
    runtime.machine.notify(&Observer::on_host_access,
                           HostAccess{*to.allocation, to.offset(row, slice), extent.width,
                                      evidence::Access::write, stack});
    if (fill.element_size != 1 && value != 0) {
      for (std::uint64_t at = 0; at < extent.width; at += fill.element_size) {
        std::memcpy(to.bytes(row, slice) + at, &fill.value, fill.element_size);
      }
    } else if (to.allocation->kind == Allocation::Kind::registered) {
      std::memset(to.bytes(row, slice), value, extent.width);
    } else {
      lazy_fill(to.bytes(row, slice), value, extent.width);
    }
  });
}

/// Takes the bytes as they are now, since the host may reuse pageable memory when the call returns.
void queue_staged_copy(Runtime& runtime, StreamId stream, const Endpoint& to, const Endpoint& from,
                       cudaExtent extent) {
  const auto staged = std::make_shared<std::vector<std::byte>>();
  for_each_row(extent, [&](std::uint64_t row, std::uint64_t slice) {
    staged->insert(staged->end(), from.bytes(row, slice), from.bytes(row, slice) + extent.width);
  });
  const auto copy = [&runtime, to, staged, extent](const StreamWork& work) {
    const Endpoint dense{{staged->data(), extent.width, extent.width * extent.height}};
    run_copy(runtime, to, dense, extent, work.host_stack);
  };
  runtime.journal.note_work(runtime.work.add(stream, copy, staged->size()), kind_of_copy(to, from));
}

void watch_host_beside(Runtime& runtime, const Endpoint& end, cudaExtent extent) {
  if (end.allocation == nullptr || is_empty(extent)) return;
  const std::uint64_t first = end.offset(0, 0);
  runtime.host_watch.on_transfer(*end.allocation, {first, first + span_of(end.layout, extent)});
}

void require_direction(cudaMemcpyKind kind) {
  require(static_cast<unsigned>(kind) <= cudaMemcpyDefault, "", cudaErrorInvalidMemcpyDirection);
}

StreamId stream_of_transfer(Runtime& runtime, Queueing queueing) {
  Captures& captures = runtime.graphs->captures;
  return queueing.is_async ? captures.use(queueing.stream) : captures.use_directly(queueing.stream);
}

}  // namespace

std::uint64_t Endpoint::address(std::uint64_t row, std::uint64_t slice) const {
  return reinterpret_cast<std::uint64_t>(layout.start) + row * layout.row_pitch +
         slice * layout.slice_pitch;
}

std::uint64_t Endpoint::offset(std::uint64_t row, std::uint64_t slice) const {
  return allocation != nullptr ? address(row, slice) - allocation->base : 0;
}

std::byte* Endpoint::bytes(std::uint64_t row, std::uint64_t slice) const {
  return allocation != nullptr ? allocation->bytes + offset(row, slice)
                               : reinterpret_cast<std::byte*>(address(row, slice));
}

bool Endpoint::is_on_device() const {
  return allocation != nullptr && !is_host_memory(*allocation);
}

void require_pitch(size_t pitch, size_t width, cudaError_t code) {
  require(width <= pitch, "The rows are wider than their pitch.", code);
}

Pitched box_at(const cudaPitchedPtr& volume, cudaPos position, cudaExtent extent) {
  require_pitch(volume.pitch, extent.width, cudaErrorInvalidPitchValue);
  require(position.x + extent.width <= volume.pitch, "The box ends past its rows' pitch.");
  require(extent.depth <= 1 || position.y + extent.height <= volume.ysize,
          "The box is taller than a slice.");
  const size_t slice_pitch = volume.pitch * volume.ysize;
  return {static_cast<const char*>(volume.ptr) + position.x + position.y * volume.pitch +
              position.z * slice_pitch,
          volume.pitch, slice_pitch};
}

Pitched symbol_range(Runtime& runtime, const void* symbol, size_t offset, size_t size) {
  const Allocation& variable = runtime.registry.variable(symbol);
  if (!variable.contains(variable.base + offset, size)) {
    throw ApiFailure{cudaErrorInvalidValue,
                     fmt::format("It needs {} bytes from offset {} of a variable of {} bytes.",
                                 size, offset, variable.size)};
  }
  return {reinterpret_cast<const void*>(variable.base + offset)};
}

void require_no_arrays(const cudaMemcpy3DParms* copy) {
  require(copy != nullptr, "The parameters are a null pointer.");
  require(copy->srcArray == nullptr && copy->dstArray == nullptr,
          "No array exists, so srcArray and dstArray must be null.");
}

Copy check_copy(Runtime& runtime, Pitched destination, Pitched source, cudaExtent extent,
                cudaMemcpyKind kind, Issuer issuer) {
  require_direction(kind);
  const bool on_device = kind == cudaMemcpyDeviceToDevice;
  const CopyEnd written{"destination", destination};
  const CopyEnd read{"source", source};
  const Endpoint to = check_endpoint(runtime, written, &read, extent,
                                     on_device || kind == cudaMemcpyHostToDevice, issuer);
  const Endpoint from = check_endpoint(runtime, read, &written, extent,
                                       on_device || kind == cudaMemcpyDeviceToHost, issuer);
  for (const Allocation* end : {to.allocation, from.allocation}) {
    require(end == nullptr || end->kind != Allocation::Kind::heap,
            "A kernel allocated this memory, so the host cannot copy to or from it.");
  }
  return {to, from, extent, kind};
}

Fill check_fill(Runtime& runtime, Pitched destination, std::uint32_t value, cudaExtent extent,
                Issuer issuer) {
  return {check_endpoint(runtime, {"destination", destination}, nullptr, extent, true, issuer),
          extent, value};
}

std::shared_ptr<const StreamWork> queue_copy(Runtime& runtime, StreamId stream, const Copy& copy) {
  auto queued = runtime.work.add(stream, [&runtime, copy](const StreamWork& work) {
    run_copy(runtime, copy.to, copy.from, copy.extent, work.host_stack);
  });
  runtime.journal.note_work(queued, kind_of_copy(copy.to, copy.from));
  watch_host_beside(runtime, copy.to, copy.extent);
  watch_host_beside(runtime, copy.from, copy.extent);
  return queued;
}

std::shared_ptr<const StreamWork> queue_fill(Runtime& runtime, StreamId stream, const Fill& fill) {
  auto queued = runtime.work.add(stream, [&runtime, fill](const StreamWork& work) {
    run_memset(runtime, fill, work.host_stack);
  });
  runtime.journal.note_work(queued, StreamJournal::Kind::memset);
  watch_host_beside(runtime, fill.to, fill.extent);
  return queued;
}

void copy_memory(Runtime& runtime, Pitched destination, Pitched source, cudaExtent extent,
                 cudaMemcpyKind kind, Queueing queueing) {
  require_direction(kind);
  const StreamId stream = stream_of_transfer(runtime, queueing);
  if (is_empty(extent)) return;
  if (Captures& captures = runtime.graphs->captures; captures.takes_work(stream)) {
    return captures.add(stream,
                        check_copy(runtime, destination, source, extent, kind, Issuer::graph));
  }
  const Copy copy = check_copy(runtime, destination, source, extent, kind, Issuer::stream);
  const bool blocks = copy_blocks_host(copy.to, copy.from, queueing.is_async);
  const bool outlives_its_source = !blocks && copy.from.allocation == nullptr;
  if (outlives_its_source && !queueing.is_async) runtime.wait_for_stream(stream);
  if (outlives_its_source &&
      extent.width * extent.height * extent.depth <= StreamRunner::most_staged_bytes) {
    return queue_staged_copy(runtime, stream, copy.to, copy.from, extent);
  }
  const auto queued = queue_copy(runtime, stream, copy);
  if (blocks) runtime.wait_for(queued->turn.end());
  if (outlives_its_source) runtime.work.run_unseen(queued->turn.end());
}

void set_memory(Runtime& runtime, Pitched destination, int value, cudaExtent extent,
                Queueing queueing) {
  const StreamId stream = stream_of_transfer(runtime, queueing);
  if (is_empty(extent)) return;
  const auto byte = static_cast<std::uint8_t>(value);
  if (Captures& captures = runtime.graphs->captures; captures.takes_work(stream)) {
    return captures.add(stream, check_fill(runtime, destination, byte, extent, Issuer::graph));
  }
  const Fill fill = check_fill(runtime, destination, byte, extent, Issuer::stream);
  const auto queued = queue_fill(runtime, stream, fill);
  const bool host_sees_it =
      !fill.to.is_on_device() || fill.to.allocation->kind == Allocation::Kind::managed;
  if (host_sees_it && !queueing.is_async) runtime.wait_for(queued->turn.end());
}

}  // namespace casebook::simulator
