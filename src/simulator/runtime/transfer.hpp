#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include "simulator/runtime/cuda_api.hpp"
#include "simulator/runtime/streams/footprint.hpp"

// Copies and memsets of up to three dimensions. The functions throw ApiFailure.
namespace casebook::simulator {

class Runtime;

/// One end of a transfer.
struct Pitched {
  const void* start = nullptr;
  std::uint64_t row_pitch = 0;
  std::uint64_t slice_pitch = 0;
};

struct Queueing {
  cudaStream_t stream = nullptr;
  bool is_async = false;  ///< whether the function's name ends in Async
};

inline cudaExtent one_row(std::size_t bytes) { return {bytes, 1, 1}; }
Pitched box_at(const cudaPitchedPtr& volume, cudaPos position, cudaExtent extent);
Pitched symbol_range(Runtime& runtime, const void* symbol, std::size_t offset, std::size_t size);
void require_pitch(std::size_t pitch, std::size_t width, cudaError_t code);
void require_no_arrays(const cudaMemcpy3DParms* copy);

void copy_memory(Runtime& runtime, Pitched destination, Pitched source, cudaExtent extent,
                 cudaMemcpyKind kind, Queueing queueing);
void set_memory(Runtime& runtime, Pitched destination, int value, cudaExtent extent,
                Queueing queueing);

// A graph checks a transfer once, and queues it at each launch.

/// An end of a transfer that has been checked.
struct Endpoint {
  Pitched layout;
  const Allocation* allocation = nullptr;  ///< null for pageable host memory

  std::uint64_t address(std::uint64_t row, std::uint64_t slice) const;
  std::uint64_t offset(std::uint64_t row, std::uint64_t slice) const;
  std::byte* bytes(std::uint64_t row, std::uint64_t slice) const;
  bool is_on_device() const;
};

struct Copy {
  Endpoint to;
  Endpoint from;
  cudaExtent extent{};
  cudaMemcpyKind kind = cudaMemcpyDefault;
};

struct Fill {
  Endpoint to;
  cudaExtent extent{};  ///< in bytes
  std::uint32_t value = 0;
  std::uint32_t element_size = 1;
};

/// A graph may name its memory before any launch has allocated it.
enum class Issuer : bool { stream, graph };

Copy check_copy(Runtime& runtime, Pitched destination, Pitched source, cudaExtent extent,
                cudaMemcpyKind kind, Issuer issuer);
Fill check_fill(Runtime& runtime, Pitched destination, std::uint32_t value, cudaExtent extent,
                Issuer issuer);
std::shared_ptr<const StreamWork> queue_copy(Runtime& runtime, StreamId stream, const Copy& copy);
std::shared_ptr<const StreamWork> queue_fill(Runtime& runtime, StreamId stream, const Fill& fill);

}  // namespace casebook::simulator
