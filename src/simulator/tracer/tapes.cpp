#include "simulator/tracer/tapes.hpp"

#include <algorithm>
#include <utility>

#include "simulator/machine/async/copy_queue.hpp"
#include "simulator/machine/block.hpp"

namespace casebook::simulator::tracer {
namespace {

/// In warp instructions. Most small programs fit, and then need no further run.
constexpr std::uint64_t unasked_budget = 200'000;
constexpr std::size_t most_retired_bytes = 160 << 20;

std::size_t bytes_of(const BlockTape& block) {
  std::size_t bytes = 0;
  for (const Tape& tape : block.warps) bytes += tape.bytes();
  return bytes;
}

}  // namespace

Thread thread_of(const BlockTape& block, const Index3& index) {
  return {&block,
          static_cast<unsigned>(evidence::number_in(block.launch->launch.shape.block, index))};
}

const BlockTape* Tapes::find(std::uint32_t launch, const Index3& block) const {
  const auto found = std::find_if(blocks_.rbegin(), blocks_.rend(), [&](const BlockTape& tape) {
    return tape.launch->number == launch && tape.index == block;
  });
  return found != blocks_.rend() ? &*found : nullptr;
}

const BlockTape* Tapes::find(const Block& block) const {
  const auto found = running_.find(&block);
  return found != running_.end() ? found->second : nullptr;
}

BlockTape* Tapes::tape_of(const Block& block) { return const_cast<BlockTape*>(find(block)); }

void Tapes::retire(BlockTape& block) {
  block.is_running = false;
  if (!block.is_kept) retired_bytes_ += bytes_of(block);
  for (auto oldest = blocks_.begin(); retired_bytes_ > most_retired_bytes;) {
    if (oldest->is_running || oldest->is_kept) {
      ++oldest;
      continue;
    }
    retired_bytes_ -= bytes_of(*oldest);
    oldest = blocks_.erase(oldest);
  }
}

void Tapes::on_host_access(const HostAccess& access) {
  if (access.access != evidence::Access::read) writes_.add(access, call_);
}

void Tapes::on_launch_begin(const Launch& launch) {
  for (const auto& [block, tape] : std::exchange(running_, {})) retire(*tape);
  launches_.push_back(
      {launch, static_cast<std::uint32_t>(launches_.size()), {writes_.now(), ++ticks_}});
}

/// A block is retired only when its seat is taken, since a check may report on it after its end.
void Tapes::on_block_begin(const Block& block) {
  if (const auto previous = running_.extract(&block)) retire(*previous.mapped());
  BlockTape tape{&launches_.back(), block.index()};
  bool is_traced = wanted_.empty() || ticks_ < unasked_budget;
  for (const facts::WantedBlock& wanted : wanted_) {
    if (wanted.block != tape.index ||
        wanted.launch.value_or(tape.launch->number) != tape.launch->number)
      continue;
    is_traced = true;
    tape.is_kept |= wanted.launch.has_value();
    if (wanted.address != 0) tape.pins.push_back(wanted.address);
  }
  if (!is_traced) return;
  tape.warps.resize(block.warps().size());
  running_[&block] = &blocks_.emplace_back(std::move(tape));
}

void Tapes::on_access(const MemoryAccess& access) {
  if (access.access == evidence::Access::read || access.space == evidence::Space::local) return;
  BlockTape* const block = tape_of(access.warp.block());
  if (block == nullptr && access.space != evidence::Space::global) return;
  writes_.add(access, launches_.back().number);
  if (block == nullptr) return;
  const auto is_written = [&](std::uint64_t address) {
    return std::ranges::any_of(access.offsets, [&](std::uint64_t offset) {
      return address - access.base - offset < access.size;
    });
  };
  // The last of several such writes is among the tape's last rounds anyway.
  if (std::erase_if(block->pins, is_written) != 0) block->warps[access.warp.index()].pin();
}

void Tapes::on_copy_start(const AsyncCopy& copy) {
  if (find(copy.warp->block()) != nullptr) writes_.add(copy, launches_.back().number);
}

void Tapes::before_instruction(const Warp& warp, const Instruction& instruction, LaneMask lanes) {
  // A branch's test is known from the predicate that it reads.
  if (instruction.opcode == Opcode::branch) return;
  if (BlockTape* const block = tape_of(warp.block())) {
    block->warps[warp.index()].record_sources(warp, instruction, lanes, {writes_.now(), ++ticks_});
  }
}

void Tapes::after_instruction(const Warp& warp, const Instruction& instruction, LaneMask lanes) {
  if (BlockTape* const block = tape_of(warp.block())) {
    block->warps[warp.index()].record_results(warp, instruction, lanes);
  }
}

}  // namespace casebook::simulator::tracer
