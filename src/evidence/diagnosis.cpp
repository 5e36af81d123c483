#include "evidence/diagnosis.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "evidence/names.hpp"
#include "support/text.hpp"

namespace casebook::evidence {
namespace {

using Pattern = Suggestion::Pattern;
using MaybeSuggestion = std::optional<Suggestion>;

constexpr std::uint64_t two_to_31 = std::uint64_t{1} << 31;
constexpr std::uint64_t two_to_32 = std::uint64_t{1} << 32;

/// An invalid access with all the numbers that the rules need.
struct Stray {
  Relation relation;
  std::uint64_t distance;
  std::uint64_t size;        ///< of the access
  std::uint64_t allocation;  ///< its size
  std::uint64_t offset = 0;  ///< from the allocation's base, modulo 2^64
};

std::optional<Stray> stray_of(const Finding& finding) {
  const std::uint64_t size = finding.size.value_or(0);
  // What a log calls the nearest object in local memory is a whole frame, and no array.
  if (finding.kind != Kind::out_of_bounds || finding.space == Space::local || !finding.nearest ||
      finding.nearest->size == 0 || size == 0 || size > 4096) {
    return std::nullopt;
  }
  const NearestAllocation& nearest = *finding.nearest;
  const std::uint64_t distance = nearest.distance.value_or(0);
  Stray stray{nearest.relation, distance, size, nearest.size};
  // A report may shorten its addresses, and still give the distance.
  if (finding.address && (nearest.base != 0 || finding.space != Space::global)) {
    stray.offset = *finding.address - nearest.base;
  } else if (nearest.relation == Relation::inside) {
    return std::nullopt;
  } else {
    stray.offset = nearest.relation == Relation::after ? nearest.size + distance - 1 : 0 - distance;
  }
  return stray;
}

MaybeSuggestion near_null(const Finding& finding) {
  // Shared and local addresses are small by nature.
  if (finding.space != Space::global || !finding.address || *finding.address >= 1 << 20) return {};
  return Suggestion{
      Pattern::near_null,
      *finding.address == 0
          ? "The address is null."
          : fmt::format("The address is near null: {} past it.", counted(*finding.address, "byte")),
      "The pointer was probably never set, or its allocation failed; the nearest allocation has "
      "nothing to do with it."};
}

MaybeSuggestion no_address(const Finding& finding) {
  // A process's addresses have 47 bits, or 56 with five levels of page tables.
  if (!finding.address || *finding.address >> 56 == 0) return {};
  return Suggestion{Pattern::no_address, "No allocation could have this address: it is too large.",
                    "The pointer may hold other data, or have had a wild offset added; its "
                    "alignment and the nearest allocation say nothing."};
}

MaybeSuggestion misalignment(const Finding& finding) {
  if (finding.kind != Kind::misaligned || !finding.address || finding.size.value_or(0) == 0)
    return {};
  const std::uint64_t size = finding.size.value_or(1);
  const std::uint64_t excess = *finding.address % size;
  if (excess == 0) return {};
  return Suggestion{
      Pattern::misaligned,
      fmt::format("The address is misaligned by {}: a {}-byte access needs a multiple "
                  "of {}.",
                  counted(excess, "byte"), size, size),
      "A pointer may have been cast to a wider type at an odd offset."};
}

MaybeSuggestion wrapped_index(const Stray& stray) {
  if (stray.relation != Relation::before) return {};
  // A vector access covers several elements, so smaller ones are tried too.
  for (std::uint64_t element = stray.size; element > 0; element /= 2) {
    const std::uint64_t unwrapped = stray.offset + two_to_32 * element;
    // A few elements before a huge allocation is an ordinary underrun.
    const bool plausible = stray.distance <= two_to_31 * element && stray.distance > 4096 * element;
    if (!plausible || unwrapped >= stray.allocation || stray.distance % element != 0) continue;
    return Suggestion{
        Pattern::index_wrapped,
        fmt::format("The address falls inside the allocation once 2^32 elements of {} are added.",
                    counted(element, "byte")),
        fmt::format("A 32-bit index may have wrapped: {} does not fit an int, and becomes -{}.",
                    unwrapped / element, stray.distance / element),
        true};
  }
  return {};
}

MaybeSuggestion index_at_int_min(const Stray& stray) {
  // Against a large allocation, some multiple would fit by chance.
  if (stray.relation != Relation::before || stray.allocation > two_to_31 / 16) return {};
  for (std::uint64_t stride = 1; stride <= 16; ++stride) {
    if (stray.offset + stride * two_to_31 >= stray.allocation) continue;
    return Suggestion{
        Pattern::index_at_int_min,
        fmt::format("The address falls inside the allocation once {} x 2^31 bytes are added.",
                    stride),
        fmt::format("A 32-bit index may have overflowed to near INT_MIN, with {} an element.",
                    counted(stride, "byte")),
        true};
  }
  return {};
}

MaybeSuggestion negative_as_unsigned(const Stray& stray) {
  const std::uint64_t short_of = two_to_32 * stray.size - stray.offset;
  if (stray.relation != Relation::after || short_of == 0 || short_of % stray.size != 0 ||
      short_of > 65536 * stray.size) {
    return {};
  }
  return Suggestion{
      Pattern::negative_as_unsigned,
      fmt::format("The address is element 2^32 - {} of the allocation.", short_of / stray.size),
      fmt::format("An unsigned 32-bit index may have gone below zero, to -{}.",
                  short_of / stray.size),
      true};
}

MaybeSuggestion at_the_edge(const Stray& stray, std::uint64_t furthest_before) {
  if (stray.relation == Relation::after && stray.distance == 1) {
    // A wide access may cover several elements, so only bytes are certain.
    const std::uint64_t count = stray.allocation / stray.size;
    return Suggestion{
        Pattern::just_past_end,
        stray.size > 4
            ? fmt::format("An access starts at the first byte past the end: byte {0} of {0}.",
                          stray.allocation)
            : fmt::format("An access is to the first element past the end: index {0} of {0}.",
                          count),
        "An index may get one too far, or the allocation be too small."};
  }
  if (stray.relation == Relation::before && stray.distance == stray.size) {
    const std::uint64_t furthest = furthest_before / stray.size;
    return Suggestion{
        Pattern::just_before_start,
        furthest > 1
            ? fmt::format("The accesses lie just before the start: from index -{} to -1.", furthest)
            : "An access is to the element just before the start: index -1.",
        "A negative index, or a negative row, may get this far."};
  }
  if (stray.relation == Relation::inside && stray.offset < stray.allocation &&
      stray.allocation - stray.offset < stray.size) {
    return Suggestion{
        Pattern::straddles_end,
        fmt::format("An access starts inside the allocation and runs {} past its end.",
                    counted(stray.size - (stray.allocation - stray.offset), "byte")),
        "The allocation may be too small, or no multiple of the access's size."};
  }
  return {};
}

/// The width of a block, if the thread's element is block.x * width + thread.x and that block holds
/// the allocation's end. A log does not give the launch's shape, but this betrays it.
std::optional<std::uint64_t> width_of_last_block(const Finding& finding) {
  const auto stray = stray_of(finding);
  if (!stray || stray->relation != Relation::after || !finding.block || !finding.thread) return {};
  const std::uint64_t block = (*finding.block)[0];
  const std::uint64_t thread = (*finding.thread)[0];
  const std::uint64_t first = stray->offset / stray->size - thread;
  if (block == 0 || first % block != 0) return {};
  const std::uint64_t width = first / block;
  const bool fits =
      width % 32 == 0 && width <= 1024 && thread < width && first < stray->allocation / stray->size;
  return fits ? std::optional(width) : std::nullopt;
}

MaybeSuggestion only_last_block(std::span<const Finding* const> group,
                                const std::optional<LaunchShape>& launch) {
  const Finding& first = *group.front();
  const auto same_block = [&](const Finding* finding) { return finding->block == first.block; };
  // A report with no address, such as a debugger's, stops at one thread and shows no pattern.
  if (!first.block || !first.address || !std::all_of(group.begin(), group.end(), same_block))
    return {};
  Suggestion suggestion{
      .pattern = Pattern::last_block,
      .inference = "The grid may be rounded up, and its spare threads get this far."};
  const std::string block = format_index(*first.block);
  if (launch) {
    const Index3 last = {launch->grid[0] - 1, launch->grid[1] - 1, launch->grid[2] - 1};
    if (*first.block != last || last == Index3{}) return {};
    suggestion.observation =
        fmt::format("Only the last block, {}, is in the printed errors.", block);
  } else if (const auto width = width_of_last_block(first)) {
    suggestion.observation = fmt::format(
        "Only block {} is in the printed errors, and at {} threads a block it is the last block "
        "that the allocation needs.",
        block, *width);
  } else {
    return {};
  }
  return suggestion;
}

}  // namespace

std::vector<Suggestion> diagnose(std::span<const Finding* const> group,
                                 const std::optional<LaunchShape>& launch) {
  if (group.empty()) return {};
  const Finding& first = *group.front();
  if (const auto null = near_null(first)) return {*null};
  if (const auto wild = no_address(first)) return {*wild};

  MaybeSuggestion address = misalignment(first);
  if (const auto stray = stray_of(first)) {
    for (const auto rule : {wrapped_index, index_at_int_min, negative_as_unsigned}) {
      if (!address) address = rule(*stray);
    }
  }
  std::uint64_t furthest_before = 0;
  for (const Finding* member : group) {
    const auto stray = stray_of(*member);
    if (stray && stray->relation == Relation::before)
      furthest_before = std::max(furthest_before, stray->distance);
  }
  // Threads report in no fixed order, so the one at the edge need not be the first.
  for (auto member = group.begin(); member != group.end() && !address; ++member) {
    if (const auto stray = stray_of(**member)) address = at_the_edge(*stray, furthest_before);
  }
  std::vector<Suggestion> suggestions;
  if (address) {
    if (address->pattern != Pattern::misaligned) {
      address->inference += " This assumes that the nearest allocation is the intended one.";
    }
    suggestions.push_back(*address);
  }
  if (first.kind == Kind::out_of_bounds || first.kind == Kind::uninitialized) {
    if (const auto last = only_last_block(group, launch)) suggestions.push_back(*last);
  }
  return suggestions;
}

}  // namespace casebook::evidence
