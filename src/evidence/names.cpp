#include "evidence/names.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace casebook::evidence {
namespace {

template <typename... Words>
constexpr auto word_list(Words... words) {
  return std::array<std::string_view, sizeof...(words)>{words...};
}

// Each list is in the order of its enum.
constexpr auto words_for(Kind) {
  return word_list("out_of_bounds", "misaligned", "use_after_free", "uninitialized", "race",
                   "barrier", "leak", "api_error", "assert", "trap", "dead_frame", "deadlock",
                   "other", "not_finite");
}
constexpr auto words_for(Space) { return word_list("global", "shared", "local", "constant"); }
constexpr auto words_for(Access) { return word_list("read", "write", "atomic"); }
constexpr auto words_for(Relation) { return word_list("before", "after", "inside"); }
constexpr auto words_for(RelatedPlace::Role) {
  return word_list("other_access", "allocation", "release", "capture", "replay");
}
constexpr auto words_for(OriginKind) {
  return word_list("wrap", "narrowing", "saturation", "dead_frame", "freed", "not_finite",
                   "host_pointer", "division_by_zero");
}
constexpr auto words_for(ValueType) { return word_list("signed", "unsigned", "float", "address"); }
constexpr auto words_for(Backend) { return word_list("gpu", "cpu"); }
constexpr auto words_for(Schedule) { return word_list("lockstep", "hostile"); }
constexpr auto words_for(Tool) {
  return word_list("unknown", "memcheck", "racecheck", "initcheck", "synccheck", "simulator",
                   "none");
}

template <typename Enum>
std::string_view word_for(Enum value) {
  static constexpr auto words = words_for(Enum{});
  return words.at(static_cast<std::size_t>(value));
}

}  // namespace

std::string_view name_of(Kind value) { return word_for(value); }
std::string_view name_of(Space value) { return word_for(value); }
std::string_view name_of(Access value) { return word_for(value); }
std::string_view name_of(Relation value) { return word_for(value); }
std::string_view name_of(RelatedPlace::Role value) { return word_for(value); }
std::string_view name_of(OriginKind value) { return word_for(value); }
std::string_view name_of(ValueType value) { return word_for(value); }
std::string_view name_of(Backend value) { return word_for(value); }
std::string_view name_of(Schedule value) { return word_for(value); }
std::string_view name_of(Tool value) { return word_for(value); }

template <typename Enum>
std::optional<Enum> from_name(std::string_view name) {
  static constexpr auto words = words_for(Enum{});
  const auto found = std::find(words.begin(), words.end(), name);
  if (found == words.end()) return std::nullopt;
  return static_cast<Enum>(found - words.begin());
}

template std::optional<Schedule> from_name(std::string_view);
template std::optional<Kind> from_name(std::string_view);
template std::optional<Space> from_name(std::string_view);
template std::optional<Access> from_name(std::string_view);
template std::optional<Relation> from_name(std::string_view);
template std::optional<RelatedPlace::Role> from_name(std::string_view);
template std::optional<OriginKind> from_name(std::string_view);
template std::optional<ValueType> from_name(std::string_view);
template std::optional<Backend> from_name(std::string_view);
template std::optional<Tool> from_name(std::string_view);

std::string format_index(const Index3& index) {
  return fmt::format("({},{},{})", index[0], index[1], index[2]);
}

std::string format_address(std::uint64_t address) { return fmt::format("{:#x}", address); }

}  // namespace casebook::evidence
