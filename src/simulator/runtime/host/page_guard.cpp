#include "simulator/runtime/host/page_guard.hpp"

#include <sys/mman.h>
#include <algorithm>

namespace casebook::simulator {
namespace {

// By its address, since an allocation that is being released has lost its `bytes` already.
bool protect(const Allocation& allocation, ByteRange range, int protection) {
  const std::uint64_t first = (allocation.base + range.begin) / host_page_bytes * host_page_bytes;
  return mprotect(reinterpret_cast<void*>(first), allocation.base + range.end - first,
                  protection) == 0;
}

}  // namespace

void PageGuard::borrow(const Allocation& registered, ByteRange bytes) {
  const ByteRange pages{page_of(registered, bytes.begin), page_end(registered, bytes.end - 1)};
  has_ever_borrowed_ = true;
  ByteRange& hull = borrowed_.try_emplace(registered.id, &registered, pages).first->second.second;
  hull = {std::min(hull.begin, pages.begin), std::max(hull.end, pages.end)};
  add(registered);
}

const Allocation* PageGuard::lender_of(std::uint64_t address) const {
  const std::uint64_t last_on_page = address | (host_page_bytes - 1);
  for (const auto& [id, loan] : borrowed_) {
    const auto& [registered, pages] = loan;
    const std::uint64_t offset = last_on_page - registered->base;
    if (offset >= pages.begin && offset < pages.end) return registered;
  }
  return nullptr;
}

void PageGuard::return_borrowed() {
  while (!borrowed_.empty()) remove(*borrowed_.begin()->second.first);
}

ByteRange PageGuard::pages_of(const Allocation& allocation) const {
  const auto borrowed = borrowed_.find(allocation.id);
  if (borrowed != borrowed_.end()) return borrowed->second.second;
  return {0, page_end(allocation, allocation.size - 1)};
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
    protect(allocation, {offset, page_end(allocation, offset)}, PROT_NONE);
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
