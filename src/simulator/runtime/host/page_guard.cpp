#include "simulator/runtime/host/page_guard.hpp"

#include <sys/mman.h>
#include <algorithm>

namespace casebook::simulator {
namespace {

bool protect(const Allocation& allocation, ByteRange range, int protection) {
  return mprotect(allocation.bytes + range.begin, range.end - range.begin, protection) == 0;
}

}  // namespace

void PageGuard::borrow(const Allocation& registered, ByteRange bytes) {
  if (bytes.end - bytes.begin < host_page_bytes) return;
  const ByteRange pages{page_of(registered, bytes.begin + host_page_bytes - 1),
                        page_of(registered, bytes.end)};
  if (pages.begin == pages.end) return;
  has_ever_borrowed_ = true;
  ByteRange& hull = borrowed_.try_emplace(registered.id, &registered, pages).first->second.second;
  hull = {std::min(hull.begin, pages.begin), std::max(hull.end, pages.end)};
  add(registered);
}

void PageGuard::return_borrowed() {
  while (!borrowed_.empty()) remove(*borrowed_.begin()->second.first);
}

ByteRange PageGuard::pages_of(const Allocation& allocation) const {
  const auto borrowed = borrowed_.find(allocation.id);
  if (borrowed != borrowed_.end()) return borrowed->second.second;
  return {0, page_of(allocation, allocation.size + host_page_bytes - 1)};
}

void PageGuard::remove(const Allocation& allocation) {
  if (borrowed_.contains(allocation.id)) open(allocation);
  borrowed_.erase(allocation.id);
  not_closed_.erase(allocation.id);
  not_open_.erase(allocation.id);
}

std::vector<const Allocation*> PageGuard::allocations() const {
  std::vector<const Allocation*> all;
  for (const auto& [id, allocation] : not_closed_) all.push_back(allocation);
  for (const auto& [id, allocation] : not_open_) {
    if (!not_closed_.contains(id)) all.push_back(allocation);
  }
  return all;
}

void PageGuard::close_all() {
  std::erase_if(not_closed_, [&](const auto& entry) {
    if (holds_.contains(entry.first)) return false;
    not_open_.insert(entry);
    return protect(*entry.second, pages_of(*entry.second), PROT_NONE);
  });
}

void PageGuard::open_all() {
  while (!not_open_.empty()) open(*not_open_.begin()->second);
}

void PageGuard::open(const Allocation& allocation) {
  if (not_open_.erase(allocation.id) == 0) return;
  protect(allocation, pages_of(allocation), PROT_READ | PROT_WRITE);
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
