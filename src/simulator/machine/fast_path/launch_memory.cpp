#include "simulator/machine/fast_path/launch_memory.hpp"

#include <algorithm>

#include "simulator/machine/fast_path/transfers.hpp"
#include "simulator/machine/machine.hpp"

namespace casebook::simulator::fast_path {
namespace {

constexpr std::size_t most_objects = 1024;
constexpr std::uint64_t most_element_bytes = 64 << 20;

}  // namespace

LaunchMemory::LaunchMemory(Block& block, Plan& plan, BlockRegisters& registers, Supplies& supplies)
    : block_(block),
      plan_(plan),
      registers_(registers),
      supplies_(supplies),
      recent_uses_(plan.steps.size()) {
  zeros_.offsets.resize(block.warps().size() * warp_size);
  in_lanes_ = zeros_;
}

template <typename Base>
LaunchMemory::Addresses LaunchMemory::read_addresses(Operand base, ActiveThreads active,
                                                     bool keeps_low_half) {
  const unsigned lead = active.first();
  const Base first = registers_.warp(lead / warp_size).values<Base>(base)[lead % warp_size];
  std::uint64_t excess = 0;
  for (unsigned index = 0; index < active.warp_count; ++index) {
    const LaneMask lanes = active.by_warp[index];
    const Base* __restrict const bases = registers_.warp(index).values<Base>(base);
    std::int32_t* __restrict const offsets = &in_lanes_.offsets[index * warp_size];
    const auto take = [&](unsigned lane) {
      const Base distance = bases[lane] - first;
      offsets[lane] = static_cast<std::int32_t>(distance);
      if constexpr (sizeof(Base) == 8) excess |= distance + (1ULL << 31);
    };
    if (lanes == all_lanes) {
      for (unsigned lane = 0; lane < warp_size; ++lane) take(lane);
    } else {
      std::fill_n(offsets, warp_size, 0);
      for (const unsigned lane : EachLane{lanes}) take(lane);
    }
  }
  give_up_unless(keeps_low_half || excess >> 32 == 0);
  in_lanes_.measure(active);
  return {first, in_lanes_};
}

inline LaunchMemory::Addresses LaunchMemory::addresses_of(const Step& step, ActiveThreads active) {
  const Instruction& instruction = *step.instruction;
  const Operand base = instruction.sources()[0];
  const std::uint32_t number = step.values[instruction.destination_count];
  // Shared addresses have 32 bits, however wide their register.
  const bool keeps_low_half = instruction.space == ptx::StateSpace::shared;
  give_up_unless(keeps_low_half || base.is_wide());
  // Threads that take no part may have addresses that lie outside.
  if (const Formula* const formula = registers_.formula(number);
      formula != nullptr && (active.is_whole_block || formula->spread == nullptr)) {
    return {formula->first, formula->spread != nullptr ? *formula->spread : zeros_};
  }
  registers_.write_out(number);
  return base.is_wide() ? read_addresses<std::uint64_t>(base, active, keeps_low_half)
                        : read_addresses<std::uint32_t>(base, active, keeps_low_half);
}

LaunchMemory::Object& LaunchMemory::object_at(std::uint64_t address, bool is_shared) {
  give_up_unless(objects_.size() < most_objects);
  const auto object_with = [&](Ledger::Layout layout, std::byte* storage,
                               const Allocation* allocation) -> Object& {
    give_up_unless(address - layout.base < layout.size);
    const Object object{layout.base, layout.size, storage, allocation,
                        Ledger(layout, supplies_.epochs, supplies_.stamps)};
    return objects_.try_emplace({is_shared, layout.base}, object).first->second;
  };
  if (is_shared) {
    const SharedRegion* const variable = block_.shared_region(address);
    give_up_unless(variable != nullptr);
    return object_with(
        {Ledger::Owner::block, variable->base, variable->size, plan_.shared_cell_shift},
        block_.shared_storage() + variable->storage_offset, nullptr);
  }
  const Allocation* const allocation = block_.machine().memory().find(address);
  give_up_unless(allocation != nullptr && allocation->live && allocation->blocks == nullptr);
  return object_with(
      {Ledger::Owner::grid, allocation->base, allocation->size, plan_.global_cell_shift},
      allocation->bytes, allocation);
}

inline LaunchMemory::Use& LaunchMemory::use_of(const Step& step, std::uint64_t address,
                                               bool is_shared) {
  Use*& recent = recent_uses_[&step - plan_.steps.data()];
  if (recent == nullptr || address - recent->object->base >= recent->object->size ||
      is_shared != (recent->object->allocation == nullptr)) [[unlikely]] {
    Object& object = object_at(address, is_shared);
    recent = &uses_[{&step, &object}];
    recent->object = &object;
  }
  return *recent;
}

void LaunchMemory::begin_trail(Use& use, const Step& step, const Reach& reach,
                               const Index3& block_index) {
  const Allocation& allocation = *use.object->allocation;
  const unsigned thread = reach.active.first();
  use.trail.emplace(Trail{*block_.launch().kernel, block_.launch().shape, *step.instruction,
                          allocation,
                          registers_.warp(thread / warp_size).thread(thread % warp_size),
                          block_index, reach.first + reach.spread.offsets[thread]});
  if (allocation.is_read_only()) return;
  trails_.push_back(&use);
  if (!block_.machine().any_observer(&Observer::needs_ranges_in, allocation)) return;
  element_bytes_ += allocation.size / reach.size / 8;
  give_up_unless(element_bytes_ <= most_element_bytes);
  use.elements.emplace(allocation, reach.size);
}

void LaunchMemory::prepare_to_write(Object& object, const Reach& reach) {
  if (object.allocation == nullptr) return;
  if (!object.saved) {
    give_up_unless(!object.allocation->is_read_only());
    // Another thread of the host could see a write that is then taken back.
    const auto host_runs_on = block_.launch().host_runs_on;
    give_up_unless(!object.allocation->is_open_to_host() || host_runs_on == nullptr ||
                   !host_runs_on());
    object.saved.emplace(*object.allocation, supplies_.saved_bytes);
  }
  object.saved->save(reach);
}

void LaunchMemory::start_over(const Object& object) {
  for (Step& step : plan_.steps) step.stamps_its_reads |= uses_.contains({&step, &object});
  throw StartingOver();
}

void LaunchMemory::access(const Step& step, ActiveThreads active, const Index3& block_index) {
  const Instruction& instruction = *step.instruction;
  const auto [base, spread] = addresses_of(step, active);
  std::uint64_t address = base + instruction.displacement;
  const bool is_shared =
      instruction.space == ptx::StateSpace::shared ||
      (instruction.space == ptx::StateSpace::generic && address_space::shared.contains(address));
  if (is_shared) address %= address_space::shared.size;

  Use& use = use_of(step, address, is_shared);
  Object& object = *use.object;
  const Reach reach{active, address - object.base, spread, instruction.access_size()};
  give_up_unless(reach.begin() <= reach.first && reach.end() <= object.size &&
                 ((address | spread.any_bits) & (reach.size - 1)) == 0);
  if (!is_shared && !use.trail) begin_trail(use, step, reach, block_index);

  registers_.hand_to_lanes(step, active, 1);
  if (step.kind == Step::Kind::load) {
    const bool launch_wrote_it = object.ledger.read(reach, step.stamps_its_reads);
    if (use.elements && !launch_wrote_it) use.elements->add(reach);
    return load_lanes(registers_, instruction, reach, object.storage);
  }
  if (use.elements) use.elements->add(reach);
  prepare_to_write(object, reach);
  if (step.kind == Step::Kind::store) {
    if (!object.ledger.write(reach)) start_over(object);
    return store_lanes(registers_, instruction, reach, object.storage);
  }
  give_up_unless(is_shared || instruction.scope == Scope::device);
  object.ledger.update(reach);
  update_lanes(registers_, instruction, reach, object.storage,
               is_shared ? evidence::Space::shared : evidence::Space::global);
}

std::vector<Trail> LaunchMemory::take_trails() {
  std::vector<Trail> trails;
  for (Use* const use : trails_) {
    if (use->elements) use->trail->ranges = use->elements->ranges();
    trails.push_back(std::move(*use->trail));
  }
  return trails;
}

void LaunchMemory::restore() const {
  for (const auto& [key, object] : objects_) {
    if (object.saved) object.saved->restore();
  }
}

}  // namespace casebook::simulator::fast_path
