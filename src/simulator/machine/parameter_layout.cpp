#include "simulator/machine/parameter_layout.hpp"

#include "simulator/machine/launch.hpp"
#include "simulator/ptx/syntax.hpp"

namespace casebook::simulator {

ParameterSlot append_slot(std::uint32_t& end, const ptx::Variable& variable) {
  constexpr std::uint64_t max_frame_bytes = 512 * 1024;
  const std::uint64_t offset = align_up(end, variable.alignment);
  if (offset + variable.size > max_frame_bytes) throw Unsupported("a stack frame of over 512 KB");
  end = static_cast<std::uint32_t>(offset + variable.size);
  return {static_cast<std::uint32_t>(offset), static_cast<std::uint32_t>(variable.size),
          variable.type};
}

}  // namespace casebook::simulator
