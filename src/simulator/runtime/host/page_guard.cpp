#include "simulator/runtime/host/page_guard.hpp"

#include <sys/mman.h>

namespace casebook::simulator {
namespace {

bool protect(const Allocation& allocation, ByteRange range, int protection) {
  return mprotect(allocation.bytes + range.begin, range.end - range.begin, protection) == 0;
}

}  // namespace

void PageGuard::remove(const Allocation& allocation) {
  not_closed_.erase(allocation.id);
  not_open_.erase(allocation.id);
}

void PageGuard::close_all() {
  std::erase_if(not_closed_, [&](const auto& entry) {
    if (holds_.contains(entry.first)) return false;
    not_open_.insert(entry);
    return protect(*entry.second, {0, entry.second->size}, PROT_NONE);
  });
}

void PageGuard::open_all() {
  while (!not_open_.empty()) open(*not_open_.begin()->second);
}

void PageGuard::open(const Allocation& allocation) {
  if (not_open_.erase(allocation.id) == 0) return;
  protect(allocation, {0, allocation.size}, PROT_READ | PROT_WRITE);
  add(allocation);
}

void PageGuard::open(const Allocation& allocation, ByteRange pages, bool for_writing) {
  if (!not_open_.contains(allocation.id)) return;
  add(allocation);
  // The system limits the number of differently protected ranges.
  if (!protect(allocation, pages, for_writing ? PROT_READ | PROT_WRITE : PROT_READ)) {
    open(allocation);
  }
}

void PageGuard::close_page(const Allocation& allocation, std::uint64_t offset) {
  if (not_open_.contains(allocation.id)) {
    protect(allocation, {offset, offset + host_page_bytes}, PROT_NONE);
  }
}

void PageGuard::hold_open(const Allocation& allocation) {
  ++holds_[allocation.id];
  open(allocation);
}

void PageGuard::let_go(const Allocation& allocation) {
  if (--holds_[allocation.id] == 0) holds_.erase(allocation.id);
}

}  // namespace casebook::simulator
