#pragma once

#include <sys/types.h>

#include <cstdint>

namespace casebook::workshop {

/// The bytes that the processes of a group hold in memory.
std::uint64_t resident_bytes_of_group(pid_t group);

}  // namespace casebook::workshop
