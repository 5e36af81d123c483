#pragma once

#include <array>

#include "simulator/machine/decoder.hpp"

namespace casebook::simulator {

/// Without one of these modifiers, an address is generic.
inline ptx::StateSpace take_space(Decoder& decoder) {
  using enum ptx::StateSpace;
  constexpr std::array spaces{global,   shared,    shared,    local,
                              constant, parameter, parameter, parameter};
  const std::optional<std::uint32_t> position =
      decoder.take_one_of({"global", "shared", "shared::cta", "local", "const", "param",
                           "param::entry", "param::func"});
  return decoder.instruction.space = position ? spaces[*position] : generic;
}

/// Takes the hints for caches, which the simulator does not have. Returns whether the last operand
/// is a policy, for drop_cache_policy.
inline bool take_cache_hints(Decoder& decoder) {
  const bool has_policy = decoder.take("L2::cache_hint");
  decoder.take_all_starting_with("L1::");
  decoder.take_all_starting_with("L2::");
  return has_policy;
}

inline void drop_cache_policy(Decoder& decoder, bool has_policy) {
  if (has_policy) decoder.require(decoder.take_operand().shape == ptx::Operand::Shape::scalar);
}

/// Takes the ordering and its scope.
inline void take_ordering(Decoder& decoder, Ordering unless_given) {
  using enum Ordering;
  constexpr std::array orderings{weak,    relaxed,         relaxed,        acquire,
                                 release, acquire_release, acquire_release};
  decoder.instruction.is_volatile = decoder.has("volatile");
  const std::optional<std::uint32_t> position =
      decoder.take_one_of({"weak", "volatile", "relaxed", "acquire", "release", "acq_rel", "sc"});
  decoder.instruction.ordering = position ? orderings[*position] : unless_given;
  const auto scope = decoder.take_one_of({"cta", "sys", "gl", "gpu"});
  if (scope == 0U) decoder.instruction.scope = Scope::block;
  decoder.instruction.is_system_wide = scope == 1U;
}

}  // namespace casebook::simulator
