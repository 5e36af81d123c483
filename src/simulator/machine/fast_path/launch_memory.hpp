#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "simulator/machine/fast_path/block_registers.hpp"
#include "simulator/machine/fast_path/ledger.hpp"
#include "simulator/machine/fast_path/saved_bytes.hpp"
#include "simulator/machine/fast_path/trail.hpp"

namespace casebook::simulator::fast_path {

/// What the fast path keeps from one launch to the next.
struct Supplies {
  Sheets stamps{512 << 20};
  Sheets saved_bytes{256 << 20};
  Epochs epochs;
};

/// Thrown when the plan has learnt that more loads must leave stamps.
struct StartingOver {};

/// The accesses of one launch. Each must be valid, and keep to one object.
class LaunchMemory {
 public:
  LaunchMemory(Block& block, Plan& plan, BlockRegisters& registers, Supplies& supplies);

  /// A load, store or atomic, by threads of the block with that index.
  void access(const Step& step, ActiveThreads active, const Index3& block_index);
  /// Once the launch has ended.
  std::vector<Trail> take_trails();
  /// Takes back every write to global memory.
  void restore() const;

 private:
  struct Object {
    std::uint64_t base;  ///< within its space
    std::uint64_t size;
    std::byte* storage;
    const Allocation* allocation;  ///< null for a shared variable
    Ledger ledger;
    std::optional<SavedBytes> saved;
  };
  /// A step's dealings with one object.
  struct Use {
    Object* object = nullptr;
    std::optional<Trail> trail;
    std::optional<ElementSet> elements;
  };
  struct Addresses {
    std::uint64_t first;
    const Spread& spread;
  };

  Addresses addresses_of(const Step& step, ActiveThreads active);
  template <typename Base>
  Addresses read_addresses(Operand base, ActiveThreads active, bool keeps_low_half);
  Object& object_at(std::uint64_t address, bool is_shared);
  Use& use_of(const Step& step, std::uint64_t address, bool is_shared);
  void begin_trail(Use& use, const Step& step, const Reach& reach, const Index3& block_index);
  void prepare_to_write(Object& object, const Reach& reach);
  [[noreturn]] void start_over(const Object& object);

  Block& block_;
  Plan& plan_;
  BlockRegisters& registers_;
  Supplies& supplies_;
  Spread zeros_;
  Spread in_lanes_;  ///< of the addresses that were last read from the lanes
  std::map<std::pair<bool, std::uint64_t>, Object> objects_;  ///< by being shared, and base
  std::map<std::pair<const Step*, const Object*>, Use> uses_;
  std::vector<Use*> recent_uses_;  ///< by step
  std::vector<Use*> trails_;       ///< in the order of their first accesses
  std::uint64_t element_bytes_ = 0;
};

}  // namespace casebook::simulator::fast_path
