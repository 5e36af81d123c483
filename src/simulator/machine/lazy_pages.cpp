#include "simulator/machine/lazy_pages.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <new>
#include <utility>

namespace casebook::simulator {

LazyPages::LazyPages(std::uint64_t size, std::uint64_t address)
    : size_(std::max<std::uint64_t>(size, 1)) {
  const int placement = address != 0 ? MAP_FIXED_NOREPLACE : 0;
  void* pages = mmap(reinterpret_cast<void*>(address), size_, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | placement, -1, 0);
  if (pages == MAP_FAILED) throw std::bad_alloc();
  data_ = static_cast<std::byte*>(pages);
}

LazyPages::LazyPages(LazyPages&& other) noexcept { *this = std::move(other); }

LazyPages& LazyPages::operator=(LazyPages&& other) noexcept {
  std::swap(data_, other.data_);
  std::swap(size_, other.size_);
  return *this;
}

LazyPages::~LazyPages() {
  if (data_ != nullptr) munmap(data_, size_);
}

}  // namespace casebook::simulator
