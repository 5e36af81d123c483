#include "simulator/tracer/host_source.hpp"

#include <algorithm>

namespace casebook::simulator::tracer {
namespace {

constexpr unsigned deepest = 2;
constexpr std::size_t most_definitions = 24;

bool is_control_word(const Token& token) {
  return token == "if" || token == "for" || token == "while" || token == "switch" ||
         token == "catch" || token == "constexpr";
}

bool ends_statement(const Token& token) { return token == ";" || token == "{" || token == "}"; }

/// The opening braces around a position, the innermost first.
std::vector<std::size_t> braces_around(Tokens file, std::size_t at) {
  std::vector<std::size_t> braces;
  for (int depth = 0; at-- > 0;) {
    if (file[at] == "}") ++depth;
    if (file[at] == "{" && depth-- == 0) {
      braces.push_back(at);
      depth = 0;
    }
  }
  return braces;
}

/// The word and the round brackets that lead up to a brace, as in `for (...) {` or `f(...) const
/// {`.
Tokens heading_of(Tokens file, std::size_t brace) {
  std::size_t end = brace;
  while (end > 0 &&
         (file[end - 1] == "const" || file[end - 1] == "noexcept" || file[end - 1] == "override"))
    --end;
  if (end == 0 || file[end - 1] != ")") return {};
  const std::size_t open = partner_of(file, end - 1);
  if (open == 0 || open >= end || !file[open - 1].is_name()) return {};
  return file.subspan(open - 1, end - open + 1);
}

/// "if (n > 1) " for a statement at `at` that need not have run when the one at `use` does; else
/// nothing.
std::string condition_of(Tokens file, std::size_t at, std::size_t use) {
  const std::vector<std::size_t> braces = braces_around(file, at);
  const bool is_closed = !braces.empty() && partner_of(file, braces[0]) < use;
  for (const std::size_t start : {at, is_closed ? braces[0] : at}) {
    if (start > 0 && file[start - 1] == "else") return "else ";
    if (const Tokens heading = heading_of(file, start); !heading.empty() && heading[0] == "if")
      return text_of(heading) + ' ';
  }
  return "";
}

/// A host line is somewhere within its statement, which may have begun on an earlier one.
Tokens statement_around(Tokens file, int line) {
  auto first = std::ranges::lower_bound(file, line, {}, &Token::line);
  if (first == file.end()) return {};
  const Tokens rest = statements_from(file, line);
  while (first != file.begin() && !ends_statement(first[-1])) --first;
  return {&*first, rest.data() + rest.size()};
}

/// `int n = 4`, `dim3 grid(4, 2)` or `#define N 4`, if the name at that position is so declared.
Tokens declarator_at(Tokens file, std::size_t at) {
  if (at == 0 || at + 1 >= file.size()) return {};
  const Token& before = file[at - 1];
  if (before.text.ends_with("define")) {
    const auto end = std::ranges::upper_bound(file, file[at].line, {}, &Token::line);
    return {&file[at - 1], file.data() + (end - file.begin())};
  }
  const auto no_types = {"return", "else", "new", "struct", "class", "union", "enum", "namespace"};
  const bool has_type = before.is_name() && std::ranges::count(no_types, before.text) == 0;
  if (!has_type || (file[at + 1] != "(" && file[at + 1] != "{")) return {};
  const std::size_t end = partner_of(file, at + 1);
  return end + 1 < file.size() && file[end + 1] != "{" ? file.subspan(at, end + 1 - at) : Tokens();
}

/// The call that has just the name at that position, or its address, as an argument.
Tokens call_around(Tokens file, std::size_t at) {
  const std::size_t first = at - (file[at - 1] == "&" ? 1 : 0);
  if (first == 0 || at + 1 >= file.size() || (file[first - 1] != "(" && file[first - 1] != ",") ||
      (file[at + 1] != ")" && file[at + 1] != ","))
    return {};
  std::size_t open = first - 1;
  for (; open > 0 && file[open] != "(" && !ends_statement(file[open]); --open) {
    if (file[open] == ")") open = std::max<std::size_t>(std::min(partner_of(file, open), open), 1);
  }
  const std::size_t close = open > 0 && file[open] == "(" ? partner_of(file, open) : file.size();
  if (close >= file.size() || !file[open - 1].is_name() || is_control_word(file[open - 1]))
    return {};
  return file.subspan(open - 1, close - open + 2);
}

/// Whether the name at that position is declared, since `begin`, as a `size_t`.
bool is_a_size(Tokens file, std::size_t begin, std::size_t at) {
  for (std::size_t own = begin + 1; own < at; ++own) {
    if (file[own].text == file[at].text && file[own - 1] == "size_t") return true;
  }
  return false;
}

class Search {
 public:
  Search(SourceText& sources, const evidence::Frames& callers)
      : sources_(sources), callers_(callers) {}

  void follow_names(Tokens expression, std::size_t level, unsigned depth) {
    for (std::size_t at = 0; at < expression.size(); ++at) {
      const bool is_other = at > 0 && (expression[at - 1] == "." || expression[at - 1] == "->" ||
                                       expression[at - 1] == "::");
      const bool is_called = at + 1 < expression.size() && expression[at + 1] == "(";
      const bool is_output = at > 0 && expression[at - 1] == "&" && !expression[at].follows_space;
      if (expression[at].is_name() && !is_other && !is_called && !is_output)
        follow(expression[at], level, depth);
    }
  }

  Tokens file(std::size_t level) { return sources_.file(callers_[level].file); }

  std::vector<Definition> found;

 private:
  /// Returns whether it is new.
  bool note(const Token& name, Tokens text, std::size_t level, unsigned depth,
            const std::string& lead = "", const std::string& callee = "") {
    const bool computes = text.size() > (callee.empty() ? 3 : 1);
    const bool is_elsewhere = callers_[level].file != callers_[0].file;
    Definition definition{callers_[level], name.text, text_of(text),
                          14 * depth + (computes ? 0 : 12) + (is_elsewhere ? 40 : 0), callee};
    definition.where.line = text[0].line;
    const auto is_same = [&](const Definition& other) {
      return other.where == definition.where && other.name == name.text;
    };
    if (definition.text.empty() || found.size() == most_definitions ||
        std::ranges::any_of(found, is_same))
      return false;
    definition.text.insert(0, lead);
    found.push_back(std::move(definition));
    return true;
  }

  /// A size query, as CUB's or cudaMallocPitch, is the first call in the stretch to be given the
  /// name.
  void follow_filler(const Token& name, std::size_t begin, std::size_t end, std::size_t level,
                     unsigned depth) {
    const Tokens all = file(level);
    for (std::size_t at = begin; at < end; ++at) {
      const Tokens call = all[at].text == name.text ? call_around(all, at) : Tokens();
      if (call.empty()) continue;
      if (call.back().line < callers_[level].line && note(name, call, level, depth) &&
          depth < deepest)
        follow_names(call.subspan(1), level, depth + 1);
      return;
    }
  }

  /// Returns whether the search ends in that stretch.
  bool find_last_setting(const Token& name, std::size_t begin, std::size_t end, std::size_t level,
                         unsigned depth, bool is_file_scope) {
    const Tokens all = file(level);
    for (std::size_t at = end; at-- > begin;) {
      if (is_file_scope && all[at] == "}") at = std::min(partner_of(all, at), at);
      if (all[at].text != name.text || at == 0 || all[at - 1] == "." || all[at - 1] == "->")
        continue;
      // Its address is taken, so some call may set it.
      if (all[at - 1] == "&" && at > 1 && !all[at - 2].is_name() && !all[at].follows_space) {
        if (at + 1 < end && is_a_size(all, begin, at))
          follow_filler(name, at, at + 1, level, depth);
        return true;
      }
      Tokens text = declarator_at(all, at);
      const std::vector<AssignmentText> sets =
          assignments_in(all.subspan(at, std::min<std::size_t>(all.size() - at, 128)));
      const bool is_target = !sets.empty() && sets[0].target.data() == &all[at] &&
                             sets[0].variable() == name.text && !mentions(sets[0].target, "[");
      if (text.empty() && is_target && !sets[0].value.empty()) text = sets[0].whole;
      if (text.empty()) continue;
      // A loop's counter has moved on from its first value, and a zero only waits to be filled in.
      const bool is_counter = at > 2 && all[at - 2] == "(" && all[at - 3] == "for";
      if (is_counter) return true;
      if (text.size() == 3 && (text[2] == "0" || text[2] == "nullptr" || text[2] == "NULL")) {
        if (text[2] == "0") follow_filler(name, at + text.size(), end, level, depth);
        return true;
      }
      if (text[0].line == callers_[level].line) continue;
      const std::string condition = condition_of(all, at, end);
      // `copy(original)` says no more than the line that sets `original`.
      const bool is_wrapper = text.size() >= 4 && text[1] == "(" &&
                              std::all_of(text.begin() + 2, text.end() - 1, [](const Token& token) {
                                return token.is_name() || token == ".";
                              });
      if ((is_wrapper || note(name, text, level, depth, condition)) && depth < deepest)
        follow_names(text.subspan(text[0].text == name.text ? 1 : 2), level, depth + 1);
      if (condition.empty()) return true;
    }
    return false;
  }

  /// Returns whether it is one of the function's parameters.
  bool follow_parameter(const Token& name, Tokens heading, std::size_t level, unsigned depth) {
    const std::vector<Tokens> parameters = split_at(heading.subspan(2, heading.size() - 3), ",");
    const auto own = std::ranges::find_if(parameters, [&](Tokens any) {
      const Tokens declared =
          any.first(std::ranges::find_if(
                        any, [](const Token& token) { return token == "=" || token == "["; }) -
                    any.begin());
      return declared.size() > 1 && declared.back().text == name.text;
    });
    if (own == parameters.end()) return false;
    if (level + 1 == callers_.size() || depth > deepest) return true;
    const std::vector<Tokens> given =
        arguments_in(statement_around(file(level + 1), callers_[level + 1].line), heading[0].text);
    if (given.size() != parameters.size()) return true;
    const Tokens argument = given[own - parameters.begin()];
    const bool is_mere_name = argument.size() == 1 && argument[0].text == name.text;
    if (argument.empty() ||
        (!is_mere_name && !note(name, argument, level + 1, depth, "", heading[0].text)))
      return true;
    follow_names(argument, level + 1, depth + (argument.size() == 1 ? 0 : 1));
    return true;
  }

  void follow(const Token& name, std::size_t level, unsigned depth) {
    const Tokens all = file(level);
    std::size_t end = &name - all.data();
    for (const std::size_t brace : braces_around(all, end)) {
      const Tokens heading = heading_of(all, brace);
      if (heading.empty() || is_control_word(heading[0])) continue;
      if (find_last_setting(name, brace, end, level, depth, false) ||
          follow_parameter(name, heading, level, depth))
        return;
      // One that the function declares with no value is not the file's.
      const auto declares = [&](const Token& token) {
        return token.text == name.text && ((&token)[1] == ";" || (&token)[1] == "[") &&
               (&token)[-1].is_name();
      };
      if (std::any_of(&all[brace + 1], &all[end], declares)) return;
      end = heading.data() - all.data();
      break;
    }
    find_last_setting(name, 0, end, level, depth, true);
  }

  SourceText& sources_;
  const evidence::Frames& callers_;
};

}  // namespace

std::vector<Definition> definitions_behind(SourceText& sources, const evidence::Frames& callers,
                                           CallPart part) {
  if (callers.empty()) return {};
  Search search(sources, callers);
  const Tokens statement = statement_around(search.file(0), callers[0].line);
  const auto open = std::find(statement.begin(), statement.end(), "<<<");
  const auto close = std::find(open, statement.end(), ">>>");
  if (close == statement.end()) {
    search.follow_names({std::find(statement.begin(), statement.end(), "("), statement.end()}, 0,
                        0);
    return search.found;
  }
  const std::vector<Tokens> parts = part.parameter ? arguments_in({close, statement.end()}, ">>>")
                                                   : split_at({open + 1, close}, ",");
  const std::optional<std::size_t> wanted = part.parameter ? part.parameter : part.configuration;
  for (std::size_t index = 0; index < parts.size(); ++index) {
    if (wanted.value_or(index) == index) search.follow_names(parts[index], 0, 0);
  }
  return search.found;
}

std::optional<Definition> call_on(SourceText& sources, const evidence::Frame& line) {
  const Tokens statement = statement_around(sources.file(line.file), line.line);
  const auto end = std::find(statement.begin(), statement.end(), ";");
  const bool is_alone = end == statement.end() || end + 1 == statement.end();
  std::string text = text_of({statement.begin(), end});
  if (!is_alone || text.empty()) return std::nullopt;
  return Definition{.where = line, .text = std::move(text)};
}

std::string parameter_name(SourceText& sources, const evidence::Frame& heading,
                           std::string_view kernel, std::size_t position, std::size_t count) {
  const std::vector<Tokens> parameters =
      arguments_in(statements_from(sources.file(heading.file), heading.line), kernel);
  if (parameters.size() != count || parameters[position].size() < 2) return "";
  const Tokens own = parameters[position];
  const auto types = {"int", "long", "short", "char", "double", "const", "__restrict__"};
  const bool is_plain = own.back().is_name() && own[own.size() - 2] != "::" &&
                        !mentions(own, "=") && !mentions(own, "...") &&
                        own[own.size() - 2] != "const" &&
                        std::ranges::count(types, own.back().text) == 0;
  return is_plain ? own.back().text : "";
}

std::vector<Definition> definitions_on(SourceText& sources, const evidence::Frame& line) {
  const evidence::Frames place{line};
  Search search(sources, place);
  search.follow_names(sources.line(line.file, line.line), 0, 0);
  return search.found;
}

std::vector<Definition> definitions_of_length(SourceText& sources, const evidence::Frame& declared,
                                              std::string_view array) {
  const evidence::Frames place{declared};
  Search search(sources, place);
  const Tokens line = sources.line(declared.file, declared.line);
  auto at = static_cast<std::size_t>(std::find(line.begin(), line.end(), array) - line.begin()) + 1;
  for (; at < line.size() && line[at] == "["; at = partner_of(line, at) + 1) {
    search.follow_names(line.subspan(at, partner_of(line, at) - at), 0, 0);
  }
  return search.found;
}

int end_of_loop_around(Tokens file, int first_line, int last_line) {
  const auto first = std::ranges::lower_bound(file, first_line, {}, &Token::line);
  for (const std::size_t brace : braces_around(file, first - file.begin())) {
    const Tokens heading = heading_of(file, brace);
    const std::size_t end = partner_of(file, brace);
    const bool is_loop = heading.empty() ? brace > 0 && file[brace - 1] == "do"
                                         : heading[0] == "for" || heading[0] == "while";
    if (is_loop && end < file.size() && file[end].line >= last_line) return file[end].line;
  }
  return 0;
}

}  // namespace casebook::simulator::tracer
