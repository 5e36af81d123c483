#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "evidence/run.hpp"

// The words that JSON, TOML and the command line use for each enum.
namespace casebook::evidence {

std::string_view name_of(Kind value);
std::string_view name_of(Space value);
std::string_view name_of(Access value);
std::string_view name_of(Relation value);
std::string_view name_of(RelatedPlace::Role value);
std::string_view name_of(OriginKind value);
std::string_view name_of(ValueType value);
std::string_view name_of(Backend value);
std::string_view name_of(Tool value);
std::string_view name_of(Schedule value);

/// The inverse, for any of the enums above: `from_name<Kind>("assert")`.
template <typename Enum>
std::optional<Enum> from_name(std::string_view name);

/// "(35,0,0)"
std::string format_index(const Index3& index);
/// "0x7ff92bff7374"
std::string format_address(std::uint64_t address);

}  // namespace casebook::evidence
