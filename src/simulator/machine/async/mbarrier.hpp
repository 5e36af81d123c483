#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <vector>

#include "simulator/machine/observer.hpp"

namespace casebook::simulator {

/// A barrier in 8 bytes of shared memory, whose phases end when enough arrivals have come. Each
/// operation is by lanes of the running strand, and ends the launch if PTX leaves it undefined.
class Mbarrier {
 public:
  static constexpr std::uint32_t largest_count = (1 << 20) - 1;

  /// How one lane arrives.
  struct Arriving {
    std::uint32_t count = 1;
    bool drops = false;           ///< later phases expect so many fewer
    bool must_not_end = false;    ///< `.noComplete`
    bool follows_copies = false;  ///< it counts only when the lane's copies so far have landed
    bool is_extra = false;        ///< it adds to what this phase expects
  };

  Mbarrier(std::uint64_t address, std::byte* bytes) : address_(address), bytes_(bytes) {}

  std::uint64_t address() const { return address_; }  ///< in the shared space
  std::uint64_t phase() const { return phase_; }
  std::uint32_t expected() const { return expected_; }
  /// The arrivals that no thread has made yet.
  std::uint32_t missing() const { return missing_; }

  void initialise(const Warp& warp, LaneMask lanes, std::uint64_t count);
  void invalidate();
  /// Gives each lane its token.
  void arrive(const Warp& warp, LaneMask lanes, const Lanes<Arriving>& arrivals,
              Lanes<std::uint64_t>& tokens);
  /// `odd` are the lanes that ask about an odd phase. Returns those whose phase has ended.
  LaneMask test(const Warp& warp, LaneMask lanes, LaneMask odd);

  static bool is_of_odd_phase(std::uint64_t token) { return token >> 63 != 0; }
  static std::uint32_t pending_count(std::uint64_t token) {
    return static_cast<std::uint32_t>(token);
  }

 private:
  enum class Life : std::uint8_t { unset, valid, invalidated };
  /// Lanes whose arrivals follow the copies that they started before that one.
  struct Tracked {
    const Warp* warp;
    LaneMask lanes;
    std::uint64_t serial;
  };

  bool awaits_only_copies() const { return missing_ == 0 && !tracked_.empty(); }
  void require_valid(const Warp& warp, LaneMask lanes) const;
  void count_arrival(const Warp& warp, unsigned lane, const Arriving& arrival);
  void end_phase(const Warp& warp);
  std::uint64_t image() const;
  void store_image();

  std::uint64_t address_;
  std::byte* bytes_;
  Life life_ = Life::unset;
  std::uint64_t phase_ = 0;
  std::uint32_t expected_ = 0;
  std::uint32_t missing_ = 0;
  std::vector<Tracked> tracked_;
  /// By warp: the lanes that were told once that this phase's copies are still in flight.
  Lanes<LaneMask> put_off_{};
  std::uint32_t times_put_off_ = 0;
};

/// It has just happened, in the warp's running instruction.
struct MbarrierEvent {
  enum class Kind : std::uint8_t {
    initialisation,
    arrival,
    copy_arrival,   ///< one that follows the lanes' copies
    copy_tracking,  ///< the same, but the phase expects it in addition
    phase_end,      ///< of no lanes; the copies that it tracked have landed
    failed_test,
    passed_test,
  };

  Kind kind;
  const Mbarrier& barrier;
  const Warp& warp;
  LaneMask lanes;
};

/// Those of one block, by shared address.
struct Mbarriers : std::map<std::uint64_t, Mbarrier> {};

}  // namespace casebook::simulator
