#include "simulator/checks/races/conflict_rules.hpp"

namespace casebook::simulator::races {
namespace {

using evidence::Access;
using evidence::Space;

bool is_weak(const CodeSite& site) { return site.instruction().ordering == Ordering::weak; }

/// Whether a plain read beside such an atomic can do with an old value.
bool is_peek(const CodeSite& reader, const CodeSite& updater) {
  using enum AtomicUpdate;
  const AtomicUpdate update = updater.instruction().update;
  if (reader.use() == ReadUse::unused) return true;
  const Sequel sequel = reader.sequel();
  if (update == compare_and_swap) {
    // What a swap has claimed stays put, as a key in a hash table does. Only a loop of them
    // updates.
    if (sequel.is_tested || updater.use() < ReadUse::looped) return true;
    // Such a loop updates a byte or a half through its whole word, and leaves the rest as it is.
    if (reader.instruction().access_size() < sizeof(std::uint32_t)) return true;
  }
  // In `if (x == *peak) atomicMin(index, i)` the read does not serve the atomic that it meets.
  const UpdateSet served =
      update == minimum || update == maximum
          ? set_of({update, compare_and_swap})
          : set_of({minimum, maximum, bit_and, bit_or, exchange, compare_and_swap});
  return ((sequel.guided | (sequel.is_tested ? sequel.pending : 0)) & served) != 0;
}

/// The reader is plain or `volatile`.
Conflict conflict_of_read(const CodeSite& reader, const CodeSite& writer, Space space) {
  if (is_weak(writer)) return Conflict::always;
  const bool is_flag = reads_a_flag(reader, space);
  if (is_strong(writer, space)) {
    if (is_flag) return Conflict::none;
    const bool is_invited = invites_a_peek(writer.instruction().update, space);
    const bool may_be_stale = is_weak(reader) ? is_invited && is_peek(reader, writer)
                                              : is_invited || space == Space::global;
    if (!may_be_stale) return Conflict::always;
    return reader.use() >= ReadUse::tested ? Conflict::none : Conflict::if_announced;
  }
  if (!is_flag) return Conflict::always;
  return reader.use() >= ReadUse::retested ? Conflict::none : Conflict::if_announced;
}

/// A `volatile` store may open a lock, or set a flag, that an atomic is watching.
bool watches_stores(const CodeSite& site, Space space) {
  if (!is_strong(site, space) || site.access == Access::write) return false;
  return site.access == Access::read ||
         site.use() >= (space == Space::global ? ReadUse::tested : ReadUse::looped);
}

Conflict conflict_within_scope(const CodeSite& one, const CodeSite& other, Space space) {
  const bool one_is_strong = is_strong(one, space);
  const bool other_is_strong = is_strong(other, space);
  if (one_is_strong && other_is_strong) return Conflict::none;
  if (!one_is_strong && one.access == Access::read) return conflict_of_read(one, other, space);
  if (!other_is_strong && other.access == Access::read) return conflict_of_read(other, one, space);
  if (is_weak(one) || is_weak(other)) return Conflict::always;
  return watches_stores(one, space) || watches_stores(other, space) ? Conflict::none
                                                                    : Conflict::always;
}

}  // namespace

bool is_strong(const CodeSite& site, Space space) {
  if (!site.instruction().is_volatile) return !is_weak(site);
  return space == Space::global && site.is_in_library;
}

bool reads_a_flag(const CodeSite& site, Space space) {
  if (is_weak(site) || site.access == Access::write) return false;
  if (site.access == Access::atomic) return site.use() >= ReadUse::tested;
  if (is_strong(site, space)) return true;
  // In shared memory `volatile` is mostly the mark of code that counts on lockstep.
  return site.use() >= (space == Space::global ? ReadUse::tested : ReadUse::polled);
}

Conflict conflict_between(const CodeSite& earlier, const CodeSite& later, Space space,
                          Distance distance) {
  const Conflict conflict = conflict_within_scope(earlier, later, space);
  if (conflict == Conflict::always) return conflict;
  if (distance == Distance::other_block && (earlier.has_block_scope() || later.has_block_scope())) {
    return Conflict::narrow_scope;
  }
  return later.access == Access::read ? conflict : Conflict::none;
}

}  // namespace casebook::simulator::races
