#pragma once

#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "simulator/recorder/die.hpp"
#include "simulator/recorder/lines.hpp"

namespace casebook::simulator::recorder {

/// Copies the types that variables need from the debug information.
class TypeTable {
 public:
  explicit TypeTable(std::vector<rec::Type>& types) : types_(types) {}

  Id add(const std::optional<Die>& die);
  /// An array of unknown length, made as long as fits `size`. Other types are returned as they are.
  Id fitted(Id type, std::uint64_t size);

 private:
  Id convert(const std::optional<Die>& die, unsigned depth);
  rec::Type describe(const Die& die, unsigned depth);
  rec::Type describe_array(const Die& die, unsigned depth);
  void add_members(const Die& die, std::uint32_t base, rec::Type& type, unsigned depth);
  Id push(rec::Type type);

  std::vector<rec::Type>& types_;
  std::map<Die, Id> ids_;
  /// What pointers point to is converted last, since it may hold the pointer.
  std::vector<std::pair<Id, Die>> pointees_;
};

}  // namespace casebook::simulator::recorder
