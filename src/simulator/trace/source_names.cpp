#include "simulator/trace/source_names.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>

#include "evidence/function_name.hpp"
#include "simulator/machine/parameter_layout.hpp"
#include "support/text.hpp"

namespace casebook::simulator::trace {
namespace {

using evidence::facts::Assignment;
using evidence::facts::Operation;

bool has_token(Tokens tokens, std::string_view text) {
  return std::find(tokens.begin(), tokens.end(), text) != tokens.end();
}

Tokens before(Tokens tokens, std::string_view text) {
  return {tokens.begin(), std::find(tokens.begin(), tokens.end(), text)};
}

/// 0 for a type that is not built in.
std::uint64_t scalar_size(Tokens type) {
  constexpr std::pair<std::uint64_t, std::string_view> names_by_size[] = {
      {8, " * long double size_t ptrdiff_t int64_t uint64_t "},
      {2, " short int16_t uint16_t "},
      {1, " char bool int8_t uint8_t "},
      {4, " int unsigned float int32_t uint32_t "}};
  if (has_token(type, "<")) return 0;
  for (const auto& [size, names] : names_by_size) {
    for (const Token& token : type) {
      if (contains(names, ' ' + token.text + ' ')) return size;
    }
  }
  return 0;
}

/// The declarations of a struct's data members.
std::vector<Tokens> members_in(Tokens body) {
  std::vector<Tokens> members;
  std::size_t first = 0;
  for (std::size_t index = 0; index < body.size(); ++index) {
    const Tokens declaration = before(body.subspan(first, index - first), "=");
    const bool is_function = has_token(declaration, "(") || has_token(declaration, "operator");
    if (body[index] == "{") {
      index += bracketed(body.subspan(index)).size() + 1;
      if (is_function) first = index + 1;
    } else if (body[index] == ";" || (body[index] == ":" && declaration.size() == 1)) {
      if (declaration.size() > 1 && !is_function && declaration[0] != "static" &&
          declaration[0] != "using") {
        members.push_back(before(declaration, "{"));
      }
      first = index + 1;
    }
  }
  return members;
}

/// "[1][2]" for the element with that number, given "[3][3]". `count` gets their total.
std::string subscripts(Tokens extents, std::uint64_t element, std::uint64_t& count) {
  std::string text;
  count = extents.size() % 3 == 0 ? 1 : 0;
  for (; count != 0 && !extents.empty(); extents = extents.first(extents.size() - 3)) {
    const std::uint64_t extent =
        std::strtoull(extents[extents.size() - 2].text.c_str(), nullptr, 0);
    if (extent != 0) text.insert(0, fmt::format("[{}]", element / count % extent));
    count *= extent;
  }
  return text;
}

/// Lays out a struct of built-in types. The answer counts only if its size comes out right.
std::string member_at(Tokens body, ParameterSlot wanted, std::uint64_t struct_size) {
  std::string name;
  std::uint64_t end = 0;
  std::uint64_t alignment = 1;
  for (const Tokens member : members_in(body)) {
    const std::vector<Tokens> declarators = split_at(member, ",");
    const std::uint64_t size = scalar_size(before(member, "["));
    if (size == 0 || (declarators.size() > 1 && has_token(member, "*"))) return "";
    for (const Tokens declarator : declarators) {
      const Tokens head = before(declarator, "[");
      const std::uint64_t start = align_up(end, size);
      std::uint64_t count = 0;
      const std::string element =
          subscripts(declarator.subspan(head.size()), (wanted.offset - start) / size, count);
      if (head.empty() || count == 0) return "";
      end = start + count * size;
      if (wanted.offset >= start && wanted.offset < end && wanted.size == size) {
        name = head.back().text + element;
      }
    }
    alignment = std::max(alignment, size);
  }
  return align_up(end, alignment) == struct_size ? name : "";
}

Tokens struct_body(SourceText& source, const std::string& path, std::string_view name) {
  std::vector<std::string> paths = source.includes(path);
  paths.insert(paths.begin(), path);
  for (const std::string& candidate : paths) {
    const Tokens tokens = source.file(candidate);
    for (std::size_t index = 0; index + 2 < tokens.size(); ++index) {
      if ((tokens[index] == "struct" || tokens[index] == "class") && tokens[index + 1] == name &&
          tokens[index + 2] == "{") {
        return bracketed(tokens.subspan(index + 2));
      }
    }
  }
  return {};
}

std::vector<Tokens> parameter_list(SourceText& source, const Function& kernel) {
  constexpr int longest_heading = 3;
  const evidence::Frame heading = kernel.heading();
  const std::string qualified = evidence::qualified_name(heading.function);
  const std::string name = qualified.substr(qualified.rfind(':') + 1);
  const Tokens tokens = source.file(heading.file);
  for (std::size_t index = 0; index + 1 < tokens.size(); ++index) {
    const int line = tokens[index].line;
    if (line >= heading.line && line < heading.line + longest_heading && tokens[index] == name &&
        tokens[index + 1] == "(") {
      return split_at(bracketed(tokens.subspan(index + 1)), ",");
    }
  }
  return {};
}

/// `symbol` is an operator's first character.
std::optional<Operation> operation_of(std::string_view symbol) {
  using enum Operation;
  constexpr std::pair<std::string_view, Operation> operators[] = {
      {"+", add},        {"-", subtract},    {"*", multiply}, {"/", divide},
      {"%", remainder},  {"&", bit_and},     {"|", bit_or},   {"^", bit_xor},
      {"<", shift_left}, {">", shift_right}, {"?", select}};
  for (const auto& [text, operation] : operators) {
    if (text == symbol) return operation;
  }
  return std::nullopt;
}

Assignment shape_of(Tokens expression) {
  Assignment shape;
  for (std::size_t index = 1; index < expression.size(); ++index) {
    const Token& token = expression[index];
    const Token& previous = expression[index - 1];
    const bool follows_operand = previous.is_name() || previous.is_number() || previous == ")" ||
                                 previous == "]" || previous == "}";
    const bool is_angle = token == "<" || token == ">";
    if (token == "[") {
      const std::size_t end = index + bracketed(expression.subspan(index)).size() + 1;
      shape.is_load = end + 1 == expression.size();
      index = end;
    } else if (token == "(" && previous.is_name()) {
      ++shape.calls;
    } else if (const std::optional<Operation> operation = operation_of(token.text);
               operation && (is_angle ? token == previous.text : follows_operand)) {
      shape.operators.push_back(*operation);
    }
  }
  shape.is_load &= shape.operators.empty() && shape.calls == 0;
  return shape;
}

std::optional<Assignment> assignment_in(Tokens tokens) {
  Tokens target = before(tokens, "=");
  if (target.empty() || target.size() + 1 >= tokens.size()) return std::nullopt;
  const Tokens expression = tokens.subspan(target.size() + 1);
  Assignment assignment = shape_of(expression);
  const std::optional<Operation> compound = operation_of(target.back().text);
  if (target.size() == 2 && compound && !contains("<>?", target.back().text)) {
    assignment.operators.push_back(*compound);
    assignment.is_load = false;
    target = target.first(1);
  }
  const bool is_plain = std::all_of(target.begin(), target.end(), [](const Token& token) {
    return token.is_name() || token == "::" || token == "*";
  });
  if (!is_plain || target[0] == "*" || !target.back().is_name() || has_token(expression, "=")) {
    return std::nullopt;
  }
  assignment.variable = target.back().text;
  assignment.declares_pointer = has_token(target, "*");
  return assignment;
}

}  // namespace

std::string parameter_name(SourceText& source, const Function& kernel, std::uint64_t offset,
                           std::uint64_t size) {
  const std::vector<Tokens> declared = parameter_list(source, kernel);
  if (declared.size() != kernel.parameters.size()) return "";
  for (std::size_t index = 0; index < declared.size(); ++index) {
    const ParameterSlot slot = kernel.parameters[index];
    const Tokens words = before(before(declared[index], "="), "[");
    if (offset - slot.offset >= slot.size || words.size() < 2 || !words.back().is_name()) continue;
    if (slot.type.bytes == slot.size) return words.back().text;
    const std::string member = member_at(
        struct_body(source, kernel.heading().file, words[words.size() - 2].text),
        {static_cast<std::uint32_t>(offset - slot.offset), static_cast<std::uint32_t>(size)},
        slot.size);
    return member.empty() ? "" : words.back().text + '.' + member;
  }
  return "";
}

bool line_names(SourceText& source, const evidence::Frame& line, std::string_view name) {
  return has_token(source.line(line.file, line.line), name);
}

std::optional<Assignment> assignment_on(SourceText& source, const evidence::Frame& line) {
  const Tokens tokens = source.line(line.file, line.line);
  if (tokens.size() > 1 && tokens[0] == "for") {
    const Tokens header = bracketed(tokens.subspan(1));
    const bool has_own_body = header.size() + 4 < tokens.size();
    return has_own_body ? std::nullopt : assignment_in(before(header, ";"));
  }
  const Tokens statement = before(tokens, ";");
  return statement.size() + 1 == tokens.size() ? assignment_in(statement) : std::nullopt;
}

}  // namespace casebook::simulator::trace
