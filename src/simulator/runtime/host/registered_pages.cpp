#include "simulator/runtime/host/registered_pages.hpp"

#include <malloc.h>
#include <sys/uio.h>
#include <unistd.h>

#include "simulator/runtime/host/page_guard.hpp"

namespace casebook::simulator {
namespace {

/// What glibc's malloc keeps before each block.
struct BlockHeader {
  std::uint64_t lead;  ///< for a block with a mapping of its own, the bytes of that before here
  std::uint64_t size_and_flags;
};

/// Whether the memory is a block of malloc's that has its pages to itself, as a large one does.
bool has_own_mapping(const Allocation& registered) {
  constexpr std::uint64_t is_mapped = 2;
  constexpr std::uint64_t most_spare_bytes = 2 * host_page_bytes;  // for rounding and alignment
  BlockHeader header{};
  const std::uint64_t start = registered.base - sizeof header;
  // Through the system, since those bytes may not exist.
  const iovec to{&header, sizeof header};
  const iovec from{reinterpret_cast<void*>(start), sizeof header};
  if (process_vm_readv(getpid(), &to, 1, &from, 1, 0) != sizeof header) return false;
  const std::uint64_t end = start + header.size_and_flags - is_mapped;
  return (start - header.lead) % host_page_bytes == 0 && end % host_page_bytes == 0 &&
         end - (registered.base + registered.size) < most_spare_bytes;
}

}  // namespace

ByteRange protectable_part(const Allocation& registered, ByteRange named) {
  if (has_own_mapping(registered)) return {0, registered.size};
  const bool starts_a_page = (registered.base + named.begin) % host_page_bytes == 0;
  const std::uint64_t begin = starts_a_page ? named.begin : page_end(registered, named.begin);
  const std::uint64_t end = page_of(registered, named.end);
  return begin < end ? ByteRange{begin, end} : ByteRange{};
}

void keep_large_blocks_apart() {
  constexpr int default_threshold = 128 << 10;
  mallopt(M_MMAP_THRESHOLD, default_threshold);
}

}  // namespace casebook::simulator
