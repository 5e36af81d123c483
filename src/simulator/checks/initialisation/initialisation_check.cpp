// Reads of global memory that nothing has written, by kernels and by copies to the host.
#include <fmt/format.h>

#include <map>
#include <set>

#include "evidence/names.hpp"
#include "simulator/checks/check_factories.hpp"
#include "simulator/checks/initialisation/value_use.hpp"
#include "simulator/checks/initialisation/written_bytes.hpp"
#include "simulator/checks/phrases.hpp"
#include "simulator/checks/places.hpp"
#include "simulator/trace/address_chain.hpp"
#include "support/text.hpp"

namespace casebook::simulator {
namespace {

class InitialisationCheck final : public Observer {
 public:
  InitialisationCheck(Findings findings, const trace::Tracer* tracer)
      : findings_(findings), tracer_(tracer) {}

  void on_release(const Allocation& allocation) override { state_of(allocation) = WrittenBytes(); }

  void on_access(const MemoryAccess& access) override {
    if (access.space != evidence::Space::global) return;
    WrittenBytes& written = state_of(*access.allocation);
    if (!written.is_complete()) check_incomplete(access, written);
  }

  void on_host_access(const HostAccess& access) override {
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
    evidence::Site site =
        findings_.kernel_site(block.launch(),
                              fmt::format("Uninitialized __global__ memory read of size {}",
                                          counted(access.size, "byte")),
                              located_frames(access.warp.running()));
    const Index3 thread = access.warp.thread(lane);
    if (tracer_ != nullptr && traced_.insert(&access.instruction).second) {
      site.trace = allocation_story(*access.allocation);
      const evidence::Trace chain =
          trace::AddressChain(*tracer_, access.warp, lane).steps(findings_, {});
      site.trace.insert(site.trace.end(), chain.begin(), chain.end());
      site.trace.push_back(read_step(phrases::thread(thread, block.index()), site.device_frames,
                                     *access.allocation, gap));
    }
    report({.size = access.size,
            .thread = thread,
            .block = block.index(),
            .address = access.base + access.offsets[lane]},
           std::move(site), *access.allocation, gap);
  }

  void report_copy(const HostAccess& access, Gap gap) {
    if (!findings_.admit()) return;
    evidence::Site site{
        .title = fmt::format("Copy of {} to the host reads uninitialized __global__ memory",
                             counted(access.size, "byte")),
        .host_frames = findings_.host_frames(access.stack),
        .trace = allocation_story(access.allocation)};
    site.trace.push_back(read_step("this copy", site.host_frames, access.allocation, gap));
    report({.size = access.size, .address = access.allocation.base + gap.begin}, std::move(site),
           access.allocation, gap);
  }

  void report(evidence::Finding finding, evidence::Site site, const Allocation& allocation,
              Gap gap) const {
    finding.kind = evidence::Kind::uninitialized;
    finding.space = evidence::Space::global;
    finding.access = evidence::Access::read;
    finding.nearest =
        position_against(allocation.base + gap.begin, allocation.base, allocation.size);
    site.details = {fmt::format("Nothing has written {} of the allocation.", bytes_in(gap))};
    findings_.relate(site, allocation);
    findings_.report(std::move(finding), std::move(site));
  }

  evidence::Trace allocation_story(const Allocation& allocation) const {
    evidence::Trace trace;
    findings_.add_allocation_step(trace, allocation, ". New device memory holds no defined value");
    return trace;
  }

  evidence::TraceStep read_step(const std::string& reader, const evidence::Frames& frames,
                                const Allocation& allocation, Gap gap) {
    const std::uint64_t count = state_of(allocation).count();
    return {.where = shown_frame(frames),
            .text = fmt::format(
                "{} reads {} of the allocation, which no kernel, copy or memset has written. {}",
                phrases::capitalised(reader), bytes_in(gap),
                count == 0 ? "Nothing in it has been written."
                           : fmt::format("Of its {} bytes, {} have been.", allocation.size, count)),
            .values = {address_value("address", allocation.base + gap.begin),
                       count_value("offset in bytes", gap.begin),
                       count_value("bytes never written", allocation.size - count)}};
  }

  static std::string bytes_in(Gap gap) {
    if (gap.end - gap.begin == 1) return fmt::format("byte {}", gap.begin);
    return fmt::format("bytes {} to {}", gap.begin, gap.end - 1);
  }

  Findings findings_;
  const trace::Tracer* tracer_;
  std::vector<std::unique_ptr<WrittenBytes>> states_;  ///< by allocation
  std::map<const Operand*, ValueUse> uses_;
  std::set<const Instruction*> traced_;
};

}  // namespace

std::unique_ptr<Observer> make_initialisation_check(Findings findings,
                                                    const trace::Tracer* tracer) {
  return std::make_unique<InitialisationCheck>(findings, tracer);
}

}  // namespace casebook::simulator
