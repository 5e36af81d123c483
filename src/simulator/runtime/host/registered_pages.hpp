#pragma once

#include "simulator/machine/device_memory.hpp"
#include "simulator/runtime/streams/footprint.hpp"

namespace casebook::simulator {

/// The part of some registered memory whose pages can be protected while work uses the `named`
/// bytes. It is empty if there is none.
///
/// A page that also holds other data cannot: a system call on that data would fail. And the memory
/// may have been freed with its registration left behind, so only what is named is trusted.
ByteRange protectable_part(const Allocation& registered, ByteRange named);

/// malloc otherwise stops giving large blocks their own pages, once it has freed one.
void keep_large_blocks_apart();

}  // namespace casebook::simulator
