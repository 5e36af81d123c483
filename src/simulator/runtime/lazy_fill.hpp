#pragma once

#include <cstddef>
#include <cstdint>

namespace casebook::simulator {

/// memset for memory within LazyPages. A large range takes no memory until it is written again.
void lazy_fill(std::byte* start, int value, std::uint64_t size);

}  // namespace casebook::simulator
