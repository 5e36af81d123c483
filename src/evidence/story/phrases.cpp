#include "evidence/story/phrases.hpp"

#include <fmt/format.h>

#include "evidence/file_name.hpp"
#include "evidence/function_name.hpp"
#include "evidence/names.hpp"
#include "support/text.hpp"

namespace casebook::evidence::story::phrases {

std::string file_and_line(const Frame& frame) {
  if (frame.line != 0) return fmt::format("{}:{}", base_name(frame.file), frame.line);
  return frame.function.empty() ? "an unknown line" : short_name(frame.function);
}

std::string space(std::optional<Space> space) {
  return space ? fmt::format("__{}__", name_of(*space)) : "device";
}

std::string_view noun(std::optional<Access> access) { return access ? name_of(*access) : "access"; }

std::string_view verb(std::optional<Access> access) {
  if (!access) return "accesses";
  if (access == Access::atomic) return "atomically updates";
  return access == Access::read ? "reads" : "writes";
}

std::string thread(const std::optional<Index3>& thread, const std::optional<Index3>& block) {
  if (!thread || !block) return "A thread";
  return fmt::format("Thread {} of block {}", format_index(*thread), format_index(*block));
}

std::string threads(const facts::ThreadSet& set) {
  constexpr unsigned ranges_shown = 4;
  constexpr std::size_t lanes = 32;
  const auto includes = [&](std::size_t number) {
    return number / lanes < set.size() && (set[number / lanes] >> number % lanes & 1U) != 0;
  };
  std::string list;
  unsigned ranges = 0;
  std::size_t count = 0;
  for (std::size_t last = 0; last < set.size() * lanes; ++last) {
    if (!includes(last)) continue;
    const std::size_t first = last;
    while (includes(last + 1)) ++last;
    count += last + 1 - first;
    if (++ranges > ranges_shown) continue;
    list += fmt::format("{}{}", ranges > 1 ? ", " : "", first);
    if (last != first) list += fmt::format("-{}", last);
  }
  if (count == 0) return "no thread";
  if (ranges > ranges_shown) list += fmt::format(", ... ({} in all)", count);
  return (count == 1 ? "thread " : "threads ") + list;
}

std::string object(const facts::MemoryObject& object) {
  using Kind = facts::MemoryObject::Kind;
  const std::string size = counted(object.size, "byte");
  switch (object.kind) {
    case Kind::device:
      return "an allocation of " + size;
    case Kind::managed:
      return "a managed allocation of " + size;
    case Kind::pinned:
      return "a pinned host buffer of " + size;
    case Kind::heap:
      return "a device heap allocation of " + size;
    case Kind::device_variable:
      return fmt::format("the __device__ variable {} ({})", object.name, size);
    case Kind::constant_variable:
      return fmt::format("the __constant__ variable {} ({})", object.name, size);
    case Kind::parameters:
      return fmt::format("the kernel's parameters ({})", size);
    case Kind::shared_variable:
      return fmt::format("the __shared__ variable {} ({})", object.name, size);
    case Kind::dynamic_shared:
      return fmt::format("the launch's dynamic shared memory ({})", size);
    case Kind::other_shared:
      return "the block's shared memory";
    case Kind::pool_block:
      return object.size != 0 ? "a pool's block of " + size : "a pool that has no block";
    case Kind::frame:
      break;
  }
  if (!object.name.empty()) return fmt::format("the local variable {} ({})", object.name, size);
  return fmt::format("the function's local memory ({})", size);
}

std::string_view not_finite(const TraceValue& value) {
  return text_of(value).ends_with("nan") ? "NaN" : "infinity";
}

std::string byte_of(const facts::MemoryObject& whole, std::uint64_t address) {
  return fmt::format("byte {} of {}", address - whole.base, object(whole));
}

}  // namespace casebook::evidence::story::phrases
