#include "support/toml_table.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <toml++/toml.h>

#include <algorithm>

#include "support/error.hpp"
#include "support/toml_text.hpp"

namespace casebook {
namespace {

constexpr int most_key_parts = 16;

/// toml++ bounds the nesting of arrays and inline tables, but not that of dotted keys, over which
/// it recurses too.
void refuse_deep_keys(std::string_view text, const std::string& file_name) {
  int parts = 1;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char letter = text[at];
    if (letter == '"' || letter == '\'') {
      at = end_of_toml_string(text, at);
    } else if (letter == '#') {
      at = std::min(text.find('\n', at), text.size()) - 1;
    } else if (letter == '\n' || letter == '=' || letter == ',') {
      parts = 1;
    } else if (letter == '.' && ++parts > most_key_parts) {
      throw InputError(fmt::format("{}:{}: a key is nested too deeply: it may have {} dotted parts",
                                   file_name, 1 + std::count(text.data(), &text[at], '\n'),
                                   most_key_parts));
    }
  }
}

}  // namespace

struct TomlTable::Node {
  std::shared_ptr<const toml::table> document;
  const toml::node* value;
  std::string file;
  std::string key;  ///< from the top, as in "expect.gpu.kind"

  /// A missing key keeps its table's line.
  Node child(std::string_view name) const {
    const toml::node* found = value->as_table()->get(name);
    return {document, found != nullptr ? found : value, file,
            fmt::format("{}{}{}", key, key.empty() ? "" : ".", name)};
  }

  Node required(std::string_view name) const {
    if (!value->as_table()->contains(name)) child(name).fail("is missing");
    return child(name);
  }

  std::vector<Node> elements(std::string_view name) const {
    if (!value->as_table()->contains(name)) return {};
    const Node array = child(name);
    std::vector<Node> nodes;
    for (const toml::node& element : array.as<toml::array>("an array")) {
      nodes.push_back({document, &element, file, fmt::format("{}[{}]", array.key, nodes.size())});
    }
    return nodes;
  }

  template <typename T>
  auto as(std::string_view type) const -> decltype(*value->as<T>()) {
    if (!value->is<T>()) fail(fmt::format("must be {}", type));
    return *value->as<T>();
  }

  int integer(int least, int most) const {
    const std::int64_t number = as<std::int64_t>("a whole number").get();
    if (number < least || number > most) fail(fmt::format("must be from {} to {}", least, most));
    return static_cast<int>(number);
  }

  std::string string() const { return as<std::string>("a string").get(); }

  [[noreturn]] void fail(std::string_view problem) const {
    throw InputError(fmt::format("{}:{}: '{}' {}", file, value->source().begin.line, key, problem));
  }
};

TomlTable::TomlTable(Node node) : node_(std::make_shared<const Node>(std::move(node))) {
  node_->as<toml::table>("a table");
}

TomlTable TomlTable::parse(std::string_view text, const std::string& file_name) {
  refuse_deep_keys(text, file_name);
  try {
    const auto document = std::make_shared<const toml::table>(toml::parse(text));
    return TomlTable({document, document.get(), file_name, ""});
  } catch (const toml::parse_error& error) {
    throw InputError(
        fmt::format("{}:{}: {}", file_name, error.source().begin.line, error.description()));
  }
}

void TomlTable::allow_only(std::initializer_list<std::string_view> keys) const {
  for (const auto& entry : *node_->value->as_table()) {
    if (std::find(keys.begin(), keys.end(), entry.first.str()) != keys.end()) continue;
    fail(entry.first.str(),
         fmt::format("is not a known key (known: {})", fmt::join(keys.begin(), keys.end(), ", ")));
  }
}

void TomlTable::fail(std::string_view key, std::string_view problem) const {
  node_->child(key).fail(problem);
}

bool TomlTable::has(std::string_view key) const { return node_->value->as_table()->contains(key); }

bool TomlTable::has_string(std::string_view key) const {
  return (*node_->value->as_table())[key].is_string();
}

bool TomlTable::boolean(std::string_view key) const {
  return node_->required(key).as<bool>("true or false").get();
}

int TomlTable::integer(std::string_view key, int least, int most) const {
  return node_->required(key).integer(least, most);
}

std::string TomlTable::string(std::string_view key) const { return node_->required(key).string(); }

TomlTable TomlTable::table(std::string_view key) const { return TomlTable(node_->required(key)); }

std::vector<int> TomlTable::integers(std::string_view key, int least, int most) const {
  std::vector<int> values;
  for (const Node& element : node_->elements(key)) values.push_back(element.integer(least, most));
  return values;
}

std::vector<std::string> TomlTable::strings(std::string_view key) const {
  std::vector<std::string> values;
  for (const Node& element : node_->elements(key)) values.push_back(element.string());
  return values;
}

std::vector<TomlTable> TomlTable::tables(std::string_view key) const {
  std::vector<TomlTable> values;
  for (const Node& element : node_->elements(key)) values.push_back(TomlTable(element));
  return values;
}

}  // namespace casebook
