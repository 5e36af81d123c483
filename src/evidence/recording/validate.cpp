#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "evidence/recording/file.hpp"
#include "support/error.hpp"

namespace casebook::evidence::recording {
namespace {

constexpr std::uint64_t most_threads = 1024;
constexpr std::uint32_t widest_access = 32;
/// Of a type's members and theirs in turn, which a union multiplies at no cost in size.
constexpr std::uint64_t most_parts = 1 << 20;

bool fits(std::uint64_t offset, std::uint64_t size, std::uint64_t whole) {
  return size <= whole && offset <= whole - size;
}

bool is_none_or_below(Id id, std::size_t limit) { return id == none || id < limit; }

bool lies_in(const Index3& index, const Index3& shape) {
  return std::equal(index.begin(), index.end(), shape.begin(), std::less{});
}

std::uint64_t lane_count(LaneMask lanes) {
  return static_cast<std::uint64_t>(std::popcount(lanes));
}

/// Each table is checked after those that it refers to.
class Validation {
 public:
  explicit Validation(const Recording& recording) : all_(recording) {}

  void run() {
    check_each("launch", all_.launches);
    if (!has_sound_heading()) throw InputError("the recording is damaged: it names no block");
    check_each("type", all_.types);
    check_each("scope", all_.scopes);
    check_each("outside write", all_.outside_writes);
    check_each("object", all_.objects);
    check_each("variable", all_.variables);
    check_each("call", all_.calls);
    check_each("placement", all_.placements);
    check_each("visit", all_.visits);
    check_each("assignment", all_.assignments);
    check_each("access", all_.accesses);
    check_each("meeting", all_.meetings);
    check_each("fault", all_.faults);
    validate(all_.streams, all_.files.size());
  }

 private:
  struct Nesting {
    unsigned depth = 1;
    std::uint64_t parts = 1;
  };

  template <typename Entry>
  void check_each(std::string_view noun, const std::vector<Entry>& table) {
    for (id_ = 0; id_ < table.size(); ++id_) {
      if (is_sound(table[id_])) continue;
      throw InputError(fmt::format("the recording is damaged: its {} {} cannot be so", noun, id_));
    }
  }

  bool has_sound_heading() {
    if (all_.window.index >= all_.window.count) return false;
    if (all_.suspect && !names_block(all_.suspect->launch, all_.suspect->block)) return false;
    if (all_.launch == none) return all_.visits.empty();
    if (!names_block(all_.launch, all_.block)) return false;
    const auto [x, y, z] = all_.launches[all_.launch].shape.block;
    threads_ = x * y * z;
    return true;
  }

  bool names_block(Id launch, const Index3& block) const {
    return launch < all_.launches.size() && lies_in(block, all_.launches[launch].shape.grid);
  }

  bool is_sound(const Line& line) const {
    return is_none_or_below(line.file, all_.files.size()) && line.number >= 0;
  }

  bool is_sound(const Launch& launch) const {
    const auto [x, y, z] = launch.shape.block;
    return lies_in({}, launch.shape.grid) && lies_in({}, launch.shape.block) &&
           std::max({x, y, z}) <= most_threads && std::uint64_t{x} * y * z <= most_threads &&
           is_sound(launch.issued_at) && is_sound(launch.defined_at);
  }

  bool has_size_of_its_kind(const Type& type) const {
    using enum Type::Kind;
    switch (type.kind) {
      case boolean:
      case signed_integer:
      case unsigned_integer:
      case enumeration:
        return std::has_single_bit(type.size) && type.size <= 8;
      case real:
        return type.size == 4 || type.size == 8;
      case half:
      case bfloat16:
        return type.size == 2;
      case pointer:
      case reference:
        return type.size == 8;
      case array:
        return type.element < id_ && all_.types[type.element].size != 0 &&
               type.size % all_.types[type.element].size == 0;
      case opaque:
      case structure:
        return true;
    }
    return false;
  }

  bool is_sound(const Type& type) {
    if (!has_size_of_its_kind(type) || !is_none_or_below(type.element, all_.types.size()))
      return false;
    Nesting nesting;
    const auto nest = [&](Id inner) {
      nesting.depth = std::max(nesting.depth, nestings_[inner].depth + 1);
      nesting.parts += nestings_[inner].parts;
    };
    if (type.kind == Type::Kind::array) nest(type.element);
    for (const Member& member : type.members) {
      if (member.type >= id_) return false;
      const std::uint64_t size = all_.types[member.type].size;
      if (!fits(member.offset, size, type.size)) return false;
      if (!fits(member.first_bit, member.bits, 8 * std::min<std::uint64_t>(size, 8))) return false;
      nest(member.type);
    }
    nestings_.push_back(nesting);
    return nesting.depth <= deepest_type && nesting.parts <= most_parts;
  }

  bool is_sound(const Scope& scope) const { return is_none_or_below(scope.parent, id_); }

  bool is_sound(const OutsideWrite& write) const {
    return is_sound(write.line) && is_none_or_below(write.launch, all_.launches.size());
  }

  bool is_sound(const Object& object) const {
    std::uint64_t end = 0;
    for (const Extent& extent : object.extents) {
      const bool has_bytes = extent.state == Extent::State::written &&
                             fits(extent.bytes, extent.size, all_.bytes.size());
      if (extent.offset < end || !fits(extent.offset, extent.size, object.memory.size) ||
          !is_none_or_below(extent.writer, all_.outside_writes.size()) ||
          (!has_bytes && extent.state != Extent::State::unwritten)) {
        return false;
      }
      end = extent.offset + extent.size;
    }
    return object.memory.kind <= facts::MemoryObject::Kind::frame;
  }

  bool is_sound(const Variable& variable) const {
    if (variable.type >= all_.types.size()) return false;
    return is_none_or_below(variable.scope, all_.scopes.size()) && is_sound(variable.declared) &&
           (variable.object == none ? all_.types[variable.type].size <= largest_private_variable
                                    : variable.object < all_.objects.size());
  }

  bool is_sound(const Call& call) const {
    return is_none_or_below(call.caller, id_) && is_sound(call.called_from) &&
           is_none_or_below(call.callers_scope, all_.scopes.size());
  }

  bool is_private(Id variable, Id call) const {
    return variable < all_.variables.size() && all_.variables[variable].object == none &&
           call < all_.calls.size();
  }

  bool is_sound(const Placement& placement) const {
    return is_private(placement.variable, placement.call);
  }

  bool is_sound(const Visit& visit) const {
    const Visit before = id_ == 0 ? Visit{} : all_.visits[id_ - 1];
    const unsigned last_lane = lanes_in_a_warp - 1 - std::countl_zero(visit.lanes);
    return visit.lanes != 0 && visit.warp * lanes_in_a_warp + last_lane < threads_ &&
           (visit.entering & ~visit.lanes) == 0 && is_sound(visit.line) &&
           visit.call < all_.calls.size() && visit.scope < all_.scopes.size() &&
           visit.first_assignment >= before.first_assignment &&
           visit.first_assignment <= all_.assignments.size() &&
           visit.first_access >= before.first_access && visit.first_access <= all_.accesses.size();
  }

  bool has_bytes(Id first, LaneMask lanes, std::uint32_t size) const {
    return fits(first, lane_count(lanes) * size, all_.bytes.size());
  }

  bool is_sound(const Assignment& set) const {
    return is_private(set.variable, set.call) && has_bytes(set.bytes, set.lanes, set.size) &&
           fits(set.offset, set.size, all_.types[all_.variables[set.variable].type].size);
  }

  bool is_sound(const MemoryAccess& access) const {
    if (access.access > Access::atomic || access.size == 0 || access.size > widest_access ||
        !fits(access.offsets, lane_count(access.lanes), all_.offsets.size())) {
      return false;
    }
    if (access.is_refused) return is_none_or_below(access.object, all_.objects.size());
    if (access.object >= all_.objects.size()) return false;
    const std::int64_t* const first = all_.offsets.data() + access.offsets;
    const std::uint64_t whole = all_.objects[access.object].memory.size;
    return has_bytes(access.bytes, access.lanes, access.size) &&
           std::all_of(first, first + lane_count(access.lanes), [&](std::int64_t offset) {
             return offset >= 0 && fits(static_cast<std::uint64_t>(offset), access.size, whole);
           });
  }

  bool is_sound(const Meeting& meeting) const {
    return meeting.kind <= Meeting::Kind::warp_exchange && !meeting.arrivals.empty() &&
           std::ranges::max(meeting.arrivals) < all_.visits.size();
  }

  bool is_sound(const Spot& spot) const {
    const auto has_lane = [&](const auto& table, Id id) {
      return id < table.size() && (table[id].lanes >> spot.lane & 1U) != 0;
    };
    return spot.lane < lanes_in_a_warp && has_lane(all_.visits, spot.visit) &&
           (spot.access == none || has_lane(all_.accesses, spot.access));
  }

  bool is_sound(const Fault& fault) const {
    return fault.kind <= Kind::other && is_sound(fault.spot) &&
           (!fault.other || is_sound(*fault.other));
  }

  const Recording& all_;
  Id id_ = 0;  ///< of the entry that is being checked
  unsigned threads_ = 0;
  std::vector<Nesting> nestings_;
};

}  // namespace

void validate(const Recording& recording) { Validation(recording).run(); }

}  // namespace casebook::evidence::recording
