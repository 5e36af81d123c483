#include "evidence/facts/facts_json.hpp"

#include <algorithm>
#include <charconv>
#include <limits>

#include "evidence/facts/schema.hpp"
#include "evidence/json_fields.hpp"

namespace casebook::evidence::facts {
namespace {

template <typename Item>
concept Optional = std::same_as<Item, std::optional<typename Item::value_type>>;
template <typename Item>
concept List = std::same_as<Item, std::vector<typename Item::value_type>>;
/// The other enums have their words in names.hpp.
template <typename Item>
concept SchemaEnum = requires(Item item) {
  schema::words(item);
};

/// Leaves out what is empty, zero or false.
class Writer {
 public:
  template <typename Item>
  static Json write(const Item& item) {
    if constexpr (SchemaEnum<Item>) {
      return schema::words(item).at(static_cast<std::size_t>(item));
    } else if constexpr (std::is_enum_v<Item>) {
      return name_of(item);
    } else if constexpr (std::is_integral_v<Item> || std::same_as<Item, std::string> ||
                         std::same_as<Item, Index3>) {
      return item;
    } else if constexpr (List<Item>) {
      Json list = Json::array();
      for (const auto& element : item) list.push_back(write(element));
      return list;
    } else {
      Writer writer;
      schema::fields(writer, item);
      return std::move(writer.object_);
    }
  }

  template <typename Item>
  Writer& operator()(const char* key, const Item& item) {
    if constexpr (Optional<Item>) {
      if (item) object_[key] = write(*item);
    } else if constexpr (std::is_integral_v<Item>) {
      if (item != Item{}) object_[key] = item;
    } else if constexpr (List<Item> || std::same_as<Item, std::string>) {
      if (!item.empty()) object_[key] = write(item);
    } else {
      object_[key] = write(item);
    }
    return *this;
  }

  Writer& hex(const char* key, std::optional<std::uint64_t> bits) {
    if (bits) object_[key] = format_address(*bits);
    return *this;
  }

 private:
  Json object_ = Json::object();
};

void expect(bool is_met, std::string_view wanted) {
  if (!is_met) throw InputError(fmt::format("it must be {}", wanted));
}

const std::string& text_of(const Json& json) {
  expect(json.is_string(), "a string");
  return json.get_ref<const std::string&>();
}

[[noreturn]] void refuse_word(const std::string& word) {
  throw InputError(
      fmt::format("this Casebook does not know \"{}\"", printable_line(ellipsize(word, 40))));
}

std::size_t position_of(const std::string& word, const auto& words) {
  const auto found = std::find(words.begin(), words.end(), word);
  if (found == words.end()) refuse_word(word);
  return static_cast<std::size_t>(found - words.begin());
}

void check_limits(const auto&) {}

void check_limits(const TraceValue& value) {
  expect(value.width >= 1 && value.width <= 64, "a value of 1 to 64 bits");
  expect(value.name.size() <= 2 * History::longest_text, "a value with a shorter name");
}

void check_limits(const Deed& deed) {
  expect(deed.operands.size() <= History::most_operands,
         fmt::format("a deed with at most {} operands", History::most_operands));
  expect(deed.expression.size() <= 2 * History::longest_text, "a deed with a shorter expression");
}

void check_limits(const History& history) {
  expect(history.deeds.size() <= History::most_deeds,
         fmt::format("a history of at most {} deeds", History::most_deeds));
}

/// What is missing is empty, zero or false.
class Reader {
 public:
  explicit Reader(const Json& object) : object_(object) { expect(object.is_object(), "an object"); }

  template <typename Item>
  Reader& operator()(const char* key, Item& item) {
    item = Item{};
    return visit(key, [&](const Json& json) { read(json, item); });
  }

  Reader& hex(const char* key, auto& bits) {
    return visit(key, [&](const Json& json) {
      const std::string& text = text_of(json);
      expect(text.starts_with("0x"), "a hex string");
      std::uint64_t number = 0;
      const char* const end = text.data() + text.size();
      const auto [stop, error] = std::from_chars(text.data() + 2, end, number, 16);
      expect(stop == end && error == std::errc(), "a hex string of at most 64 bits");
      bits = number;
    });
  }

 private:
  Reader& visit(const char* key, const auto& take) {
    try {
      if (const Json* const json = find_field(object_, key)) take(*json);
    } catch (const InputError& error) {
      throw InputError(fmt::format("{}: {}", key, error.what()));
    }
    return *this;
  }

  template <typename Item>
  static void read(const Json& json, Item& item) {
    if constexpr (Optional<Item>) {
      read(json, item.emplace());
    } else if constexpr (SchemaEnum<Item>) {
      item = static_cast<Item>(position_of(text_of(json), schema::words(item)));
    } else if constexpr (std::is_enum_v<Item>) {
      const std::optional<Item> named = from_name<Item>(text_of(json));
      if (!named) refuse_word(text_of(json));
      item = *named;
    } else if constexpr (std::same_as<Item, bool>) {
      expect(json.is_boolean(), "true or false");
      item = json.get<bool>();
    } else if constexpr (std::is_integral_v<Item>) {
      constexpr auto most = static_cast<std::uint64_t>(std::numeric_limits<Item>::max());
      if (!json.is_number_unsigned() || json.get<std::uint64_t>() > most) {
        throw InputError(fmt::format("it must be a whole number from 0 to {}", most));
      }
      item = json.get<Item>();
    } else if constexpr (std::same_as<Item, std::string>) {
      item = text_of(json);
    } else if constexpr (std::same_as<Item, Index3>) {
      expect(json.is_array() && json.size() == item.size(), "a list of three numbers");
      for (std::size_t axis = 0; axis < item.size(); ++axis) read(json[axis], item[axis]);
    } else if constexpr (List<Item>) {
      expect(json.is_array(), "a list");
      for (const Json& element : json) read(element, item.emplace_back());
    } else {
      Reader reader(json);
      schema::fields(reader, item);
      check_limits(item);
    }
  }

  const Json& object_;
};

template <std::size_t index = 0>
Event blank_event(std::size_t wanted) {
  if constexpr (index + 1 < std::variant_size_v<Event>) {
    if (wanted != index) return blank_event<index + 1>(wanted);
  }
  return Event(std::in_place_index<index>);
}

}  // namespace

Json encode(const TraceFacts& facts) {
  Json json;
  json[std::string(schema::event_words.at(facts.event.index()))] =
      std::visit([](const auto& event) { return Writer::write(event); }, facts.event);
  if (facts.history) json["history"] = Writer::write(*facts.history);
  return json;
}

TraceFacts decode(const Json& json) {
  expect(json.is_object() && json.size() == 1 + json.count("history") && json.front().is_object(),
         "an object that holds one event");
  const std::string& word = json.get_ref<const Json::object_t&>().front().first;
  TraceFacts facts{blank_event(position_of(word, schema::event_words))};
  std::visit([&](auto& event) { Reader{json}(word.c_str(), event); }, facts.event);
  Reader{json}("history", facts.history);
  return facts;
}

std::string to_text(const Question& question) { return dump_json(Writer::write(question)); }

Question question_from(std::string_view text) {
  const Json json = Json::parse(text, nullptr, false);
  Question question;
  Reader reader(json);
  schema::fields(reader, question);
  return question;
}

}  // namespace casebook::evidence::facts
