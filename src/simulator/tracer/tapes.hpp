#pragma once

#include <deque>
#include <list>
#include <optional>
#include <unordered_map>
#include <vector>

#include "evidence/facts/history.hpp"
#include "evidence/grid.hpp"
#include "simulator/machine/observer.hpp"
#include "simulator/recorder/write_log.hpp"
#include "simulator/tracer/tape.hpp"

namespace casebook::simulator::tracer {

namespace facts = evidence::facts;
using evidence::index_in;
using recorder::WriteLog;

struct TracedLaunch {
  Launch launch;
  std::uint32_t number = 0;
  Time began;
};

struct BlockTape {
  const TracedLaunch* launch = nullptr;
  Index3 index{};
  std::vector<Tape> warps;
  bool is_running = true;
  bool is_kept = false;             ///< it was asked for by its launch
  std::vector<std::uint64_t> pins;  ///< addresses whose writes matter
};

/// A thread of a traced block.
struct Thread {
  const BlockTape* block = nullptr;
  unsigned number = 0;  ///< within the block

  unsigned lane() const { return number % warp_size; }
  const Tape& tape() const { return block->warps[number / warp_size]; }
  const Launch& launch() const { return block->launch->launch; }

  // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy 14 misreads the comparison with 0.
  auto operator<=>(const Thread&) const = default;
};

/// Of a traced block, by its index in it.
Thread thread_of(const BlockTape& block, const Index3& index);

/// Traces blocks, and logs every write to global memory. Its size is bounded: it forgets the oldest
/// blocks that nobody asked for, and another run has to ask for them.
class Tapes final : public Observer {
 public:
  /// With no block wanted, all are traced; else the others only at the start of the run.
  Tapes(recorder::Lines& lines, Symbolize symbolize, std::vector<facts::WantedBlock> wanted)
      : writes_(lines, std::move(symbolize)), wanted_(std::move(wanted)) {}

  /// The API function whose work begins.
  void begin_work(const char* call) { call_ = call; }

  Time now() const { return {writes_.now(), ticks_}; }
  const WriteLog& writes() const { return writes_; }
  const std::deque<TracedLaunch>& launches() const { return launches_; }
  /// Null if it was not traced, or is forgotten.
  const BlockTape* find(std::uint32_t launch, const Index3& block) const;
  const BlockTape* find(const Block& block) const;

  void on_host_access(const HostAccess& access) override;
  void on_launch_begin(const Launch& launch) override;
  void on_block_begin(const Block& block) override;
  void on_access(const MemoryAccess& access) override;
  void on_copy_start(const AsyncCopy& copy) override;
  bool watches(const Warp& warp) override { return running_.contains(&warp.block()); }
  void before_instruction(const Warp& warp, const Instruction& instruction,
                          LaneMask lanes) override;
  void after_instruction(const Warp& warp, const Instruction& instruction, LaneMask lanes) override;

 private:
  BlockTape* tape_of(const Block& block);
  void retire(BlockTape& block);

  WriteLog writes_;
  std::vector<facts::WantedBlock> wanted_;
  const char* call_ = "";
  std::uint64_t ticks_ = 0;
  std::deque<TracedLaunch> launches_;
  std::list<BlockTape> blocks_;
  std::unordered_map<const Block*, BlockTape*> running_;
  std::size_t retired_bytes_ = 0;
};

}  // namespace casebook::simulator::tracer
