#include "simulator/runtime/lazy_fill.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <cstring>
#include <new>
#include <vector>

namespace casebook::simulator {
namespace {

constexpr std::uint64_t fill_page_bytes = 4096;
constexpr std::uint64_t fill_tile_bytes = 8 << 20;

/// Replaces the pages with a private view of a file, or with zeros if `file` is -1.
void remap(std::byte* start, std::uint64_t size, int file) {
  const int flags = MAP_PRIVATE | MAP_FIXED | MAP_NORESERVE | (file < 0 ? MAP_ANONYMOUS : 0);
  if (mmap(start, size, PROT_READ | PROT_WRITE, flags, file, 0) == MAP_FAILED) {
    throw std::bad_alloc();
  }
}

/// Maps one tile of the value over and over. Returns false if the system cannot.
bool map_tiles(std::byte* start, int value, std::uint64_t size) {
  const int file = memfd_create("casebook-fill", MFD_CLOEXEC);
  if (file < 0) return false;
  const std::vector<char> tile(fill_tile_bytes, static_cast<char>(value));
  const bool written = write(file, tile.data(), tile.size()) == std::ssize(tile);
  for (std::uint64_t done = 0; written && done < size; done += fill_tile_bytes) {
    remap(start + done, fill_tile_bytes, file);
  }
  close(file);
  return written;
}

}  // namespace

void lazy_fill(std::byte* start, int value, std::uint64_t size) {
  if (size < 8 * fill_tile_bytes) {
    std::memset(start, value, size);
    return;
  }
  const std::uint64_t head = -reinterpret_cast<std::uintptr_t>(start) % fill_page_bytes;
  const std::uint64_t middle = (size - head) / fill_tile_bytes * fill_tile_bytes;
  std::memset(start, value, head);
  std::memset(start + head + middle, value, size - head - middle);
  if (static_cast<unsigned char>(value) == 0) {
    remap(start + head, middle, -1);
  } else if (!map_tiles(start + head, value, middle)) {
    std::memset(start + head, value, middle);
  }
}

}  // namespace casebook::simulator
