// Reads of global memory that nothing has written, by kernels and by copies to the host.
#include <algorithm>
#include <map>
#include <set>

#include "simulator/checks/check_factories.hpp"
#include "simulator/checks/initialisation/value_use.hpp"
#include "simulator/checks/initialisation/written_bytes.hpp"
#include "simulator/checks/places.hpp"
#include "simulator/machine/declared_blocks.hpp"
#include "simulator/machine/fast_path/trail.hpp"

namespace casebook::simulator {
namespace {

class InitialisationCheck final : public Observer {
 public:
  explicit InitialisationCheck(Findings findings) : findings_(findings) {}

  void on_release(const Allocation& allocation) override {
    if (allocation.id < states_.size()) states_[allocation.id].reset();
  }

  bool sees_reads_of(evidence::Space space) const override {
    return space == evidence::Space::global;
  }
  void on_access(const MemoryAccess& access) override {
    if (access.space != evidence::Space::global) return;
    begin_reused_blocks(*access.allocation, access.offsets[0], 1);
    WrittenBytes& written = state_of(*access.allocation);
    if (!written.is_complete()) check_incomplete(access, written);
  }

  bool allows_fast_path() const override { return true; }
  bool needs_ranges_in(const Allocation& allocation) override {
    return !state_of(allocation).is_complete();
  }
  bool objects_to(const fast_path::Trail& trail) override {
    const WrittenBytes& written = state_of(trail.allocation);
    return trail.access() != evidence::Access::write &&
           std::ranges::any_of(trail.ranges, [&](ByteRange range) {
             return written.first_gap(range.begin, range.end).has_value();
           });
  }
  void on_trail(const fast_path::Trail& trail) override {
    WrittenBytes& written = state_of(trail.allocation);
    if (trail.access() == evidence::Access::read || written.is_complete()) return;
    written.note_store_size(trail.instruction.access_size());
    for (const ByteRange range : trail.ranges) written.mark(range.begin, range.end);
  }

  void on_host_access(const HostAccess& access) override {
    begin_reused_blocks(access.allocation, access.offset, access.size);
    if (access.source != nullptr) {
      begin_reused_blocks(*access.source, access.source_offset, access.size);
    }
    WrittenBytes& written = state_of(access.allocation);
    const std::uint64_t end = access.offset + access.size;
    if (access.access == evidence::Access::read) {
      for (std::uint64_t next = access.offset; const auto gap = written.first_gap(next, end);) {
        if (!written.is_padding(*gap)) return report_copy(access, *gap);
        next = gap->end;
      }
    } else if (access.source != nullptr && is_tracked(access.allocation)) {
      written.copy(access.offset, state_of(*access.source), access.source_offset, access.size);
    } else {
      written.mark(access.offset, end);
    }
  }

 private:
  using Gap = WrittenBytes::Gap;

  /// The host writes the other kinds unseen, or they start with a value.
  static bool is_tracked(const Allocation& allocation) {
    return allocation.kind == Allocation::Kind::device || allocation.kind == Allocation::Kind::heap;
  }

  WrittenBytes& state_of(const Allocation& allocation) {
    if (allocation.id >= states_.size()) states_.resize(allocation.id + 1);
    std::unique_ptr<WrittenBytes>& state = states_[allocation.id];
    if (!state)
      state = std::make_unique<WrittenBytes>(is_tracked(allocation) ? allocation.size : 0);
    return *state;
  }

  /// What its earlier owner wrote does not count for a pool's block. That work may run after the
  /// block was declared, so it is forgotten only at the block's first use.
  void begin_reused_blocks(const Allocation& pool, std::uint64_t offset, std::uint64_t size) {
    if (pool.blocks == nullptr || !is_tracked(pool)) return;
    const std::uint64_t begin = pool.base + offset;
    for (const PoolBlock* const block : pool.blocks->reused_blocks(begin, begin + size)) {
      if (!begun_blocks_.insert(block->id).second) continue;
      state_of(pool).unmark(block->base - pool.base, block->base - pool.base + block->size);
    }
  }

  void check_incomplete(const MemoryAccess& access, WrittenBytes& written) {
    const std::uint64_t first = access.offsets[0];
    const std::uint64_t contiguous_end = first + warp_size * access.size;
    if (access.access != evidence::Access::write &&
        (!access.contiguous || written.first_gap(first, contiguous_end))) {
      for (const unsigned lane : EachLane{access.lanes}) check_read(access, lane, written);
    }
    if (access.access == evidence::Access::read) return;
    written.note_store_size(access.size);
    if (access.contiguous) return written.mark(first, contiguous_end);
    for (const unsigned lane : EachLane{access.lanes}) {
      written.mark(access.offsets[lane], access.offsets[lane] + access.size);
    }
  }

  void check_read(const MemoryAccess& access, unsigned lane, const WrittenBytes& written) {
    const std::uint64_t offset = access.offsets[lane];
    if (!written.first_gap(offset, offset + access.size)) return;
    const unsigned element_size = access.size / access.instruction.elements;
    for (unsigned element = 0; element < access.instruction.elements; ++element) {
      const std::uint64_t begin = offset + element * element_size;
      const std::optional<Gap> gap = written.first_gap(begin, begin + element_size);
      if (!gap) continue;
      const ValueUse use = use_of_element(access, element);
      if (use == ValueUse::none || (use == ValueUse::moved && written.is_padding(*gap))) continue;
      return report_read(access, lane, *written.first_gap(gap->begin, offset + access.size));
    }
  }

  ValueUse use_of_element(const MemoryAccess& access, unsigned element) {
    if (access.instruction.update == AtomicUpdate::exchange) return ValueUse::none;
    if (access.instruction.opcode == Opcode::async_copy) return ValueUse::moved;
    // Other atomics, and built-ins such as printf, use the bytes themselves.
    if (access.instruction.opcode != Opcode::load) return ValueUse::computed;
    const Operand& destination = access.instruction.destinations()[element];
    const auto [entry, is_new] = uses_.try_emplace(&destination);
    if (is_new) entry->second = use_of(*access.warp.running().activation->function, destination);
    return entry->second;
  }

  void report_read(const MemoryAccess& access, unsigned lane, Gap gap) {
    if (!findings_.admit()) return;
    const Block& block = access.warp.block();
    facts::UninitializedRead read{findings_.object_of(*access.allocation), gap.begin, gap.end};
    const std::uint64_t first = access.allocation->base + gap.begin;
    const DeclaredBlocks* const pool = access.allocation->blocks;
    read.is_in_reused_block = pool != nullptr && !pool->reused_blocks(first, first + 1).empty();
    const bool is_traced = findings_.traced() && traced_.insert(&access.instruction).second;
    if (is_traced) read.bytes_written = state_of(*access.allocation).count();
    report({.size = access.size,
            .thread = access.warp.thread(lane),
            .block = block.index(),
            .address = access.base + access.offsets[lane]},
           findings_.kernel_site(block.launch(), located_frames(access.warp.running())),
           std::move(read), is_traced ? Findings::Story::fresh : Findings::Story::repeated);
  }

  void report_copy(const HostAccess& access, Gap gap) {
    if (!findings_.admit()) return;
    report({.size = access.size, .address = access.allocation.base + gap.begin},
           {.host_frames = findings_.host_frames(access.stack)},
           {findings_.object_of(access.allocation), gap.begin, gap.end,
            state_of(access.allocation).count()},
           Findings::Story::fresh);
  }

  void report(evidence::Finding finding, evidence::Site site, facts::UninitializedRead read,
              Findings::Story story) const {
    const facts::MemoryObject& allocation = read.allocation;
    finding.kind = evidence::Kind::uninitialized;
    finding.space = evidence::Space::global;
    finding.access = evidence::Access::read;
    finding.nearest =
        position_against(allocation.base + read.gap_begin, allocation.base, allocation.size);
    relate(site, allocation);
    findings_.report(std::move(finding), std::move(site), std::move(read), story);
  }

  Findings findings_;
  std::vector<std::unique_ptr<WrittenBytes>> states_;  ///< by allocation
  std::set<std::uint32_t> begun_blocks_;
  std::map<const Operand*, ValueUse> uses_;
  std::set<const Instruction*> traced_;
};

}  // namespace

std::unique_ptr<Observer> make_initialisation_check(Findings findings) {
  return std::make_unique<InitialisationCheck>(findings);
}

}  // namespace casebook::simulator
