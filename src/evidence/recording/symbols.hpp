#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "evidence/recording/ids.hpp"

// What the compiler's debug information says of a program.
namespace casebook::evidence::recording {

/// Arrays and structures nest no deeper.
inline constexpr unsigned deepest_type = 64;
/// In bytes, for a variable of which each thread has its own.
inline constexpr std::uint32_t largest_private_variable = 512 << 10;

/// A base class's members are listed as the derived class's own.
struct Member {
  std::string name;
  Id type = none;
  std::uint32_t offset = 0;
  std::uint8_t first_bit = 0;  ///< of a bit field, from the lowest at `offset`
  std::uint8_t bits = 0;       ///< 0 unless it is a bit field
};

struct Enumerator {
  std::string name;
  std::int64_t value = 0;
};

/// A typedef or a qualified type is a copy of the type beneath it, under its own name. Members and
/// an array's elements lie within `size` and are earlier types, so only pointers make cycles.
struct Type {
  enum class Kind : std::uint8_t {
    opaque,
    boolean,
    signed_integer,
    unsigned_integer,
    real,
    half,
    bfloat16,
    enumeration,
    pointer,
    reference,
    structure,  ///< or a union
    array,
  };

  Kind kind = Kind::opaque;
  std::string name;  ///< as C++ spells it: "const float*", "int64_t", "float[4]"
  std::uint32_t size = 0;
  Id element = none;  ///< of an array, or what a pointer points to; none for void
  std::vector<Member> members;
  std::vector<Enumerator> enumerators;
};

/// A function's body, or a pair of braces within it.
struct Scope {
  Id parent = none;  ///< an earlier scope; none for a function's body
};

struct Variable {
  std::string name;
  Id type = none;
  Id scope = none;  ///< none for one outside any function
  Line declared;
  bool is_parameter = false;
  /// Set if it is an object of Recording::objects, such as a `__shared__` array. Otherwise each
  /// thread has its own in each call, and its bytes are those of its Assignments.
  Id object = none;
};

}  // namespace casebook::evidence::recording
