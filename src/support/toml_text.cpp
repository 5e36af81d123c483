#include "support/toml_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "support/text.hpp"

namespace casebook {
namespace {

/// A key or a header's name, without its brackets and quotes.
std::string bare_name(std::string_view written) {
  std::string name(written);
  std::erase_if(name, [](char c) { return contains(" \t[]\"'=", {&c, 1}); });
  return name;
}

std::string toml_escaped(std::string_view text, bool keeps_lines) {
  std::string escaped;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    const bool could_close = !keeps_lines || at + 1 == text.size() || text[at + 1] == '"';
    if (c == '\\' || (c == '"' && could_close)) escaped += '\\';
    const bool is_control = static_cast<unsigned char>(c) < 0x20 || c == 0x7f;
    const bool may_stand = c == '\t' || (c == '\n' && keeps_lines);
    escaped += is_control && !may_stand ? fmt::format("\\u{:04x}", int{c}) : std::string(1, c);
  }
  return escaped;
}

}  // namespace

std::size_t end_of_toml_string(std::string_view text, std::size_t start) {
  const char quote = text[start];
  const std::string triple(3, quote);
  const std::string closing = text.substr(start, 3) == triple ? triple : std::string(1, quote);
  std::size_t at = start + closing.size();
  while (at < text.size() && !text.substr(at).starts_with(closing)) {
    at += quote == '"' && text[at] == '\\' ? 2 : 1;
  }
  if (closing.size() == 1) return at;
  // Quotes next to the closing three belong to the string.
  return std::min(text.find_first_not_of(quote, at), text.size()) - 1;
}

std::string toml_string(std::string_view text) {
  if (!contains(text, "\n")) return '"' + toml_escaped(text, false) + '"';
  return "\"\"\"\n" + toml_escaped(text, true) + "\"\"\"";
}

std::string toml_array(std::span<const std::string> texts) {
  std::string array = "[\n";
  for (const std::string& text : texts) array += "  \"" + toml_escaped(text, false) + "\",\n";
  return array + "]";
}

TomlText::Statement TomlText::take_statement(std::string_view& text) {
  Statement statement;
  std::size_t value = 0;     // where it begins
  std::size_t code_end = 0;  // after the last that is neither space nor comment
  int depth = 0;
  std::size_t at = 0;
  for (; at < text.size() && (text[at] != '\n' || depth > 0); ++at) {
    const char c = text[at];
    if (c == '#') {
      std::string_view line = text.substr(at);
      at += statement.comments.emplace_back(take_line(line)).size() - 1;
    } else if (c != ' ' && c != '\t' && c != '\r' && c != '\n') {
      if (c == '"' || c == '\'') at = std::min(end_of_toml_string(text, at), text.size() - 1);
      if (c == '=' && value == 0) value = text.find_first_not_of(" \t", at + 1);
      depth += (c == '[' || c == '{') - (c == ']' || c == '}');
      code_end = at + 1;
    }
  }
  const std::size_t end = std::min(at + 1, text.size());
  const std::size_t lead_end = value == 0 ? code_end : std::min(value, code_end);
  statement.lead = text.substr(0, lead_end);
  statement.value = text.substr(lead_end, code_end - lead_end);
  statement.rest = text.substr(code_end, end - code_end);
  if (value != 0) statement.key = bare_name(statement.lead);
  text.remove_prefix(end);
  return statement;
}

TomlText::TomlText(std::string_view text)
    : line_end_(contains(text, "\r\n") ? "\r\n" : "\n"), sections_(1) {
  while (!text.empty()) {
    Statement next = take_statement(text);
    if (!next.rest.ends_with('\n')) next.rest += line_end_;
    std::vector<Statement>& tail = sections_.back().tail;
    if (next.lead.empty()) {
      tail.push_back(std::move(next));
    } else if (next.key.empty()) {
      auto above = tail.end();
      while (above != tail.begin() && above[-1].is_comment()) --above;
      Section section{bare_name(next.lead), {above, tail.end()}};
      tail.erase(above, tail.end());
      section.body.push_back(std::move(next));
      sections_.push_back(std::move(section));
    } else {
      std::vector<Statement>& body = sections_.back().body;
      body.insert(body.end(), tail.begin(), tail.end());
      tail.clear();
      body.push_back(std::move(next));
    }
  }
}

std::string TomlText::text() const {
  std::string whole;
  for (const Section& section : sections_) {
    for (const auto* const part : {&section.body, &section.tail}) {
      for (const Statement& one : *part) whole += one.lead + one.value + one.rest;
    }
  }
  return whole;
}

std::vector<TomlText::Table> TomlText::tables(std::string_view name) const {
  std::vector<Table> found;
  for (Table table = 1; table < sections_.size(); ++table) {
    if (sections_[table].name == name) found.push_back(table);
  }
  return found;
}

TomlText::Statement TomlText::comment_line(const std::string& comment) const {
  return {.rest = comment + line_end_, .comments = {comment}};
}

std::string TomlText::with_line_ends(std::string_view text) const {
  std::string changed;
  for (const char c : text) changed += c == '\n' ? line_end_ : std::string(1, c);
  return changed;
}

void TomlText::set(Table table, std::string_view key, std::string_view value) {
  auto& [name, body, tail] = sections_.at(table);
  const auto known = std::ranges::find(body, key, &Statement::key);
  if (known != body.end()) {
    known->value = with_line_ends(value);
    return;
  }
  if (body.empty()) {
    // The first key of a file goes below its opening comment.
    auto end = tail.begin();
    while (end != tail.end() && end->is_comment()) ++end;
    body.assign(tail.begin(), end);
    tail.erase(tail.begin(), end);
    if (tail.empty() && sections_.size() > 1) tail.push_back({.rest = line_end_});
  }
  body.push_back({std::string(key), fmt::format("{} = ", key), with_line_ends(value), line_end_});
}

void TomlText::erase(Table table, std::string_view key) {
  std::vector<Statement>& body = sections_.at(table).body;
  auto at = std::ranges::find(body, key, &Statement::key);
  if (at == body.end()) return;
  const std::vector<std::string> comments = std::move(at->comments);
  at = body.erase(at);
  for (const std::string& comment : comments) at = body.insert(at, comment_line(comment)) + 1;
}

TomlText::Table TomlText::add_before(Table table, std::string_view name) {
  Section& above = sections_.at(table - 1);
  const bool has_gap = above.tail.empty() ? above.body.empty() : above.tail.back().is_blank();
  if (!has_gap) above.tail.push_back({.rest = line_end_});
  Section added{std::string(name), {{.lead = fmt::format("[[{}]]", name), .rest = line_end_}}};
  if (table < sections_.size()) added.tail.push_back({.rest = line_end_});
  sections_.insert(sections_.begin() + static_cast<std::ptrdiff_t>(table), std::move(added));
  return table;
}

void TomlText::swap(Table one, Table other) {
  std::swap(sections_.at(one).name, sections_.at(other).name);
  std::swap(sections_.at(one).body, sections_.at(other).body);
}

void TomlText::remove(Table table) {
  Section& section = sections_.at(table);
  section.name.clear();
  for (const Statement& gone : std::exchange(section.body, {})) {
    for (const std::string& comment : gone.comments) section.body.push_back(comment_line(comment));
  }
  if (section.body.empty() && !section.tail.empty() && section.tail.front().is_blank()) {
    section.tail.erase(section.tail.begin());
  }
}

}  // namespace casebook
