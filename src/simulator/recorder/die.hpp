#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

struct Dwarf;

namespace casebook::simulator::recorder {

/// One entry of the debug information, read by libdw. Attributes are named by their DW_AT_ numbers,
/// and are also sought in what an inlined or defining entry refers to.
class Die {
 public:
  struct Range {
    std::uint64_t begin = 0;
    std::uint64_t end = 0;
  };
  /// The forms that nvcc uses. Others are left out.
  struct Location {
    enum class Kind : std::uint8_t { in_register, at_address, constant };

    Kind kind = Kind::constant;
    std::uint64_t value = 0;
    std::uint64_t begin = 0;  ///< 0 if it holds throughout
  };

  Die(Dwarf* dwarf, std::uint64_t offset) : dwarf_(dwarf), offset_(offset) {}
  // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy 14 takes the implied `< 0` for a pointer.
  auto operator<=>(const Die&) const = default;

  int tag() const;
  std::vector<Die> children() const;
  /// Empty if it has none.
  std::string name() const;
  /// With its scopes, template arguments and parameters, where the entry has them.
  std::string full_name() const;
  std::optional<std::uint64_t> number(unsigned attribute) const;
  bool has(unsigned attribute) const;
  /// None for void.
  std::optional<Die> type() const;
  std::uint32_t member_offset() const;
  std::vector<Range> ranges() const;
  /// A constant value is among them.
  std::vector<Location> locations() const;

 private:
  Dwarf* dwarf_;
  std::uint64_t offset_;
};

}  // namespace casebook::simulator::recorder
