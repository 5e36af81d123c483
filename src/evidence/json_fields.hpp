#pragma once

#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <vector>

#include "evidence/names.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

// Reading stored JSON: a missing or null field is empty, and one of the wrong type throws
// Json::exception. This header is slow to compile, so include it in no other.
namespace casebook::evidence {

using Json = nlohmann::ordered_json;

/// Copying a tree recurses, so one nested deeply enough would overflow the stack.
template <typename Document = Json>
Document parse_json(std::string_view text) {
  return Document::parse(text, [](int depth, Json::parse_event_t, Document&) {
    if (depth > 64) throw InputError("its JSON is nested too deeply: the limit is 64 levels");
    return true;
  });
}

inline const Json* find_field(const Json& object, const char* key) {
  const auto found = object.find(key);
  return found == object.end() || found->is_null() ? nullptr : &*found;
}

/// An enum's word that only a later release knows counts as missing.
template <typename Value>
std::optional<Value> field(const Json& object, const char* key) {
  const Json* const value = find_field(object, key);
  if (value == nullptr) return std::nullopt;
  if constexpr (std::is_enum_v<Value>) {
    return from_name<Value>(value->get<std::string>());
  } else {
    return value->get<Value>();
  }
}

template <typename Value>
Value field_or(const Json& object, const char* key) {
  return field<Value>(object, key).value_or(Value{});
}

template <typename Decode>
auto list_field(const Json& object, const char* key, Decode decode) {
  std::vector<decltype(decode(object))> items;
  if (const Json* const list = find_field(object, key)) {
    for (const Json& item : list->get_ref<const Json::array_t&>()) items.push_back(decode(item));
  }
  return items;
}

/// The exception's message, less the library's tag.
inline std::string json_problem(const Json::exception& error) {
  const std::string_view message = error.what();
  return printable_line(ellipsize(message.substr(message.find(' ') + 1), 200));
}

inline void check_format(const Json& object, int newest, std::string_view what) {
  const Json* const format = find_field(object, "format");
  if (format == nullptr || !format->is_number_unsigned() || *format == 0) {
    throw InputError(fmt::format("not a {}: it has no \"format\" number", what));
  }
  if (*format > newest) {
    throw InputError(
        fmt::format("this {} has format {}, and this Casebook reads up to format {}: use a newer "
                    "release of Casebook",
                    what, format->get<std::uint64_t>(), newest));
  }
}

/// Bytes that are not UTF-8 become U+FFFD.
inline std::string dump_json(const Json& value, int indent = -1) {
  return value.dump(indent, ' ', false, Json::error_handler_t::replace);
}

}  // namespace casebook::evidence
