#include "simulator/checks/races/read_log.hpp"

namespace casebook::simulator::races {

bool ReadLog::has_shape(const MemoryAccess& access, std::uint32_t shape) const {
  if (shape == contiguous_shape) return false;
  const std::uint64_t* expected = shapes_[shape].data();
  const std::uint64_t first = access.offsets[0];
  std::uint64_t difference = 0;
  for (unsigned lane = 0; lane < warp_size; ++lane) {
    difference |= (access.offsets[lane] - first) ^ expected[lane];
  }
  return difference == 0;
}

std::uint32_t ReadLog::shape_for(const MemoryAccess& access, const Run* previous) {
  if (access.contiguous) return contiguous_shape;
  if (previous != nullptr && has_shape(access, previous->shape)) return previous->shape;
  Shape& shape = shapes_.emplace_back(Shape{access.offsets});
  const std::uint64_t first = shape[0];
  for (std::uint64_t& offset : shape) offset -= first;
  return static_cast<std::uint32_t>(shapes_.size() - 1);
}

void ReadLog::add(const MemoryAccess& access, const Horizon& horizon) {
  std::uint32_t& last = last_run_by_site_[horizon.stamp.site() % last_run_by_site_.size()];
  Run* run = last < runs_.size() ? &runs_[last] : nullptr;
  const std::uint32_t shape = shape_for(access, run);
  const std::uint64_t first = access.offsets[0];
  if (run != nullptr && run->horizon.stamp == horizon.stamp && run->shape == shape &&
      run->lanes == access.lanes) {
    if (run->count == 1) run->stride = first - run->first;
    if (first == run->first + run->count * run->stride) {
      if (run->stride != 0) ++run->count;
      return;
    }
  }
  last = static_cast<std::uint32_t>(runs_.size());
  runs_.push_back({horizon, access.lanes, access.size, shape, first, 0, 1});
}

void ReadLog::clear() {
  runs_.clear();
  shapes_.clear();
}

Lanes<std::uint64_t> ReadLog::offsets(const Run& run, std::uint64_t repetition) const {
  Lanes<std::uint64_t> offsets;
  for (unsigned lane = 0; lane < warp_size; ++lane) {
    offsets[lane] = run.first + repetition * run.stride +
                    (run.shape == contiguous_shape ? lane * run.size : shapes_[run.shape][lane]);
  }
  return offsets;
}

}  // namespace casebook::simulator::races
