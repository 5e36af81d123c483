#pragma once

#include <cstdint>
#include <string>

#include "evidence/frame.hpp"

namespace casebook::evidence::facts {

/// An allocation, a variable or a stack frame.
struct MemoryObject {
  enum class Kind : std::uint8_t {
    device,
    managed,
    pinned,  ///< or registered
    heap,    ///< malloc in a kernel
    device_variable,
    constant_variable,
    parameters,  ///< of the running kernel
    shared_variable,
    dynamic_shared,
    other_shared,  ///< shared memory where no variable is
    frame,
    pool_block,  ///< declared by the program's own allocator
  };

  Kind kind = Kind::device;
  std::uint64_t base = 0;  ///< within its space
  std::uint64_t size = 0;
  std::string name;  ///< of a variable
  bool is_freed = false;
  Frames allocated;  ///< the device's for malloc and free in a kernel, else the host's
  Frames released;

  bool is_shared() const { return kind >= Kind::shared_variable && kind <= Kind::other_shared; }
  bool holds(std::uint64_t address, std::uint64_t length) const {
    return length <= size && address - base <= size - length;
  }
};

/// Where ptxas puts a shared variable.
struct SharedPacking {
  std::uint64_t alignment = 0;  ///< as declared
  std::uint64_t offset = 0;     ///< among the kernel's shared variables
  MemoryObject previous;
};

}  // namespace casebook::evidence::facts
