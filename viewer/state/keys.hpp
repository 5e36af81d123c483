#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "viewer/state/request.hpp"

namespace casebook::viewer {

struct Binding {
  std::string_view key;
  Action action;
  int number = 0;
};

/// A line of the `?` list.
struct KeyRow {
  std::string_view meaning;
  std::vector<Binding> listed;
  std::vector<Binding> synonyms;  ///< work too, but would crowd the list
};

struct KeyGroup {
  std::string_view title;
  std::vector<KeyRow> rows;
};

/// The one table behind both the handling of keys and their list.
std::span<const KeyGroup> key_table();

std::optional<Request> request_for_key(std::string_view key);

/// The listed key that gives this request, for a button's label. Empty if there is none.
std::string_view key_for(const Request& request);

}  // namespace casebook::viewer
