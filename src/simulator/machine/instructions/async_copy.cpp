// cp.async with its groups. What is in flight lies in the block's CopyQueue.
#include <array>
#include <utility>

#include "simulator/machine/async/copy_queue.hpp"
#include "simulator/machine/instructions/memory_modifiers.hpp"
#include "simulator/machine/instructions/opcodes.hpp"
#include "simulator/machine/launch_stopped.hpp"
#include "simulator/machine/warp_access.hpp"

namespace casebook::simulator {
namespace {

/// One execution of a cp.async. Both its addresses are checked before any lane's copy starts.
class CopyIssue {
 public:
  CopyIssue(const Warp& warp, const Instruction& instruction, LaneMask lanes)
      : warp_(warp), instruction_(instruction), lanes_(lanes) {
    copy_.warp = &warp;
    copy_.function = warp.running().activation->function;
    copy_.instruction = &instruction;
    copy_.size = instruction.type.bytes;
  }

  void check() {
    take_sizes();
    find_destinations();
    find_sources();
  }

  /// Nearly always one copy: lanes that use other objects get another.
  void start() {
    while (lanes_ != 0) {
      const unsigned lead = first_lane(lanes_);
      copy_.base = bases_[lead];
      copy_.source = nullptr;
      copy_.lanes = 0;
      for (const unsigned lane : EachLane{lanes_}) {
        if (bases_[lane] != copy_.base) continue;
        if (copy_.source == nullptr) copy_.source = sources_[lane];
        if (sources_[lane] == nullptr || sources_[lane] == copy_.source)
          copy_.lanes |= lane_bit(lane);
      }
      copy_.offsets = offsets_;
      for (const unsigned lane : EachLane{~copy_.lanes}) copy_.offsets[lane] = offsets_[lead];
      warp_.block().copies().start(copy_);
      lanes_ &= ~copy_.lanes;
    }
  }

 private:
  void take_sizes() {
    const Operand given = instruction_.sources()[2];
    const bool is_ignore_flag = given.bytes == 1;
    for (const unsigned lane : EachLane{lanes_}) {
      const std::uint64_t value = warp_.read(given, lane);
      const std::uint64_t size = !is_ignore_flag ? value : value != 0 ? 0 : copy_.size;
      if (size > copy_.size)
        abort_launch({warp_, lane_bit(lane), Abort::Cause::copy_source_size, "", size, copy_.size});
      copy_.source_sizes[lane] = static_cast<std::uint8_t>(size);
    }
  }

  void find_destinations() {
    Lanes<std::uint64_t> addresses{};
    for (const unsigned lane : EachLane{lanes_}) {
      addresses[lane] = static_cast<std::uint32_t>(warp_.read(instruction_.sources()[1], lane) +
                                                   instruction_.detail);
    }
    const Allocation* const recent_source = instruction_.recent_allocation;
    const WarpAccess::Part part{ptx::StateSpace::shared, evidence::Access::write, copy_.size, true};
    LaneMask strays = 0;
    for (WarpAccess access(warp_, instruction_, lanes_, addresses, part); access.next();) {
      const MemoryAccess found = access.described();
      if (found.storage != warp_.block().shared_storage()) strays |= found.lanes;
      for (const unsigned lane : EachLane{found.lanes}) {
        offsets_[lane] = found.offsets[lane];
        bases_[lane] = found.base;
      }
    }
    instruction_.recent_allocation = recent_source;
    lanes_ &= ~strays;
  }

  /// A source that is cut short is read in aligned pieces, the largest first.
  void find_sources() {
    Lanes<std::uint64_t> addresses{};
    Lanes<std::uint32_t> unread{};
    std::uint32_t sizes = 0;
    for (const unsigned lane : EachLane{lanes_}) {
      addresses[lane] = warp_.read(instruction_.sources()[0], lane) + instruction_.displacement;
      // Whatever is read, the address must be aligned for the whole copy.
      const bool is_misaligned = addresses[lane] % copy_.size != 0 && copy_.source_sizes[lane] != 0;
      sizes |= unread[lane] = is_misaligned ? copy_.size : copy_.source_sizes[lane];
    }
    for (std::uint32_t piece = copy_.size; piece != 0; piece /= 2) {
      if ((sizes & piece) == 0) continue;
      LaneMask readers = 0;
      for (const unsigned lane : EachLane{lanes_})
        readers |= (unread[lane] & piece) != 0 ? lane_bit(lane) : 0;
      read_piece(readers, addresses, piece);
      for (const unsigned lane : EachLane{readers}) addresses[lane] += piece;
    }
  }

  void read_piece(LaneMask readers, const Lanes<std::uint64_t>& addresses, std::uint32_t size) {
    const WarpAccess::Part part{ptx::StateSpace::global, evidence::Access::read, size};
    for (WarpAccess access(warp_, instruction_, readers, addresses, part); access.next();) {
      const MemoryAccess found = access.described();
      const bool is_stray = found.allocation == nullptr || found.storage != found.allocation->bytes;
      for (const unsigned lane : EachLane{found.lanes}) {
        // The pieces before this one have the larger bits of the size.
        const auto done = static_cast<std::uint8_t>(copy_.source_sizes[lane] & ~(2 * size - 1));
        if (is_stray) {
          copy_.source_sizes[lane] = done;
        } else if (done == 0 && copy_.source_sizes[lane] != 0) {
          sources_[lane] = found.allocation;
          copy_.source_offsets[lane] = found.offsets[lane];
        }
      }
    }
  }

  const Warp& warp_;
  const Instruction& instruction_;
  LaneMask lanes_;
  AsyncCopy copy_;
  Lanes<std::uint64_t> offsets_{};
  Lanes<std::uint64_t> bases_{};
  Lanes<const Allocation*> sources_{};
};

void execute_async_copy(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  CopyIssue issue(warp, instruction, lanes);
  try {
    issue.check();
  } catch (const LaunchStopped& stopped) {
    throw LaunchStopped{stopped.outcome, stopped.faulted, lanes & ~stopped.faulted};
  }
  issue.start();
}

std::uint32_t take_literal(Decoder& decoder) {
  const ptx::Term& term = decoder.take_operand().terms[0];
  decoder.require(term.name.empty() && term.number == ptx::Term::Number::integer &&
                  term.bits <= UINT32_MAX);
  return static_cast<std::uint32_t>(term.bits);
}

/// Its sources are the global address, the shared one, and the source's size or a predicate that
/// makes it 0. The shared address has its displacement in `detail`, and the type has the size.
Handler decode_async_copy(Decoder& decoder) {
  Instruction& instruction = decoder.instruction;
  const bool skips_l1 = decoder.require_one_of({"ca", "cg"}) == 1;
  decoder.require_one_of({"shared", "shared::cta"});
  decoder.require(decoder.take("global"));
  const bool has_policy = take_cache_hints(decoder);

  instruction.space = ptx::StateSpace::shared;
  decoder.address(0);
  instruction.detail = static_cast<std::uint32_t>(instruction.displacement);
  instruction.space = ptx::StateSpace::global;
  decoder.address(0);
  std::swap(instruction.operands[0], instruction.operands[1]);

  const std::uint32_t size = take_literal(decoder);
  decoder.require(size == 16 || (!skips_l1 && (size == 4 || size == 8)));
  instruction.type = {ptx::Type::Family::bits, static_cast<std::uint8_t>(size)};
  if (decoder.operands_left() > (has_policy ? 1 : 0)) {
    decoder.require(!decoder.peek().terms.empty());
    const std::optional<Operand> given =
        decoder.symbols().find_register(decoder.peek().terms[0].name, decoder.scope());
    decoder.source(given && given->bytes == 1 ? ptx::types::pred : ptx::types::u32);
  } else {
    decoder.add_source(decoder.symbols().constant(size, 4));
  }
  drop_cache_policy(decoder, has_policy);
  return execute_async_copy;
}

Handler decode_commit_group(Decoder&) {
  return [](Warp& warp, const Instruction&, LaneMask lanes) {
    warp.block().copies().commit(warp, lanes);
  };
}

Handler decode_wait_group(Decoder& decoder) {
  decoder.instruction.detail = take_literal(decoder);
  return [](Warp& warp, const Instruction& instruction, LaneMask lanes) {
    warp.block().copies().wait(warp, lanes, instruction.detail);
  };
}

Handler decode_wait_all(Decoder&) {
  return [](Warp& warp, const Instruction&, LaneMask lanes) {
    warp.block().copies().commit(warp, lanes);
    warp.block().copies().wait(warp, lanes, 0);
  };
}

constexpr auto async_copy_table = std::to_array<OpcodeRow>({
    {"cp.async", Domain::any, Opcode::async_copy, decode_async_copy},
    {"cp.async.commit_group", Domain::any, Opcode::copy_group, decode_commit_group},
    {"cp.async.wait_group", Domain::any, Opcode::copy_group, decode_wait_group},
    {"cp.async.wait_all", Domain::any, Opcode::copy_group, decode_wait_all},
});

}  // namespace

std::span<const OpcodeRow> async_copy_opcodes() { return async_copy_table; }

}  // namespace casebook::simulator
