#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string_view>
#include <vector>

#include "evidence/inspect/path.hpp"

namespace casebook::evidence::inspect {

/// A typed place, which is read only when it is shown. So a large array costs nothing until opened.
struct Value {
  enum class Home : std::uint8_t { variable, memory, result, not_yet_declared };

  Id type = none;
  Home home = Home::result;
  std::uint64_t place = 0;  ///< an address in memory, else an offset
  Id variable = none;
  Id call = none;
  std::uint8_t first_bit = 0;
  std::uint8_t bits = 0;
  std::array<std::byte, 12> result{};

  static Value computed(Id type, std::uint64_t bits);
  static Value in_memory(Id type, std::uint64_t address) { return {type, Home::memory, address}; }
  Value operator[](const Part& part) const;
};

struct CallFrame {
  Id call = none;
  Line line;
  Id scope = none;
};

/// What one thread sees at one time.
class Moment {
 public:
  /// Just before the visit.
  Moment(const Playback& playback, Thread thread, Id visit)
      : playback_(&playback), thread_(thread), visit_(visit), time_(visit) {}
  static Moment before(const Path& path, std::size_t step);
  /// Still in that step's function and scope.
  static Moment after(const Path& path, std::size_t step);

  const Playback& playback() const { return *playback_; }
  const Types& types() const { return playback_->types; }
  Thread thread() const { return thread_; }
  /// The number of accesses that the block has made.
  Id memory_time() const { return playback_->accesses_before(time_); }

  /// Innermost first; never empty.
  std::vector<CallFrame> stack() const;
  /// Those declared so far, in the order of their lines.
  std::vector<Id> variables(const CallFrame& frame) const;
  Value value_of(Id variable, Id call) const;
  /// A variable of the frame, one outside any function, or one of CUDA's own, such as threadIdx.
  std::optional<Value> look_up(const CallFrame& frame, std::string_view name) const;

  Reading read(const Value& scalar) const;
  /// What lies at an address: memory, or a variable of one of the thread's calls.
  Value at_address(Id type, std::uint64_t address) const;
  /// None for what lives in a register.
  std::optional<std::uint64_t> address_of(const Value& value) const;
  /// What a reference stands for; any other value as it is.
  Value referent(const Value& value) const;

 private:
  bool is_left_from_earlier_round(Id variable, const CallFrame& frame) const;
  std::span<const Id> assignments_to(Id variable, Id call) const;

  const Playback* playback_;
  Thread thread_;
  Id visit_;
  Id time_;
};

}  // namespace casebook::evidence::inspect
