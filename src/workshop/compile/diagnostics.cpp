#include "workshop/compile/diagnostics.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <optional>

#include "support/demangle.hpp"
#include "support/text.hpp"

namespace casebook::workshop {
namespace {

constexpr std::size_t most_diagnostics = 20;

/// What follows `mark`; empty if it is absent.
std::string_view text_after(std::string_view text, std::string_view mark) {
  const std::size_t at = text.find(mark);
  return at == text.npos ? "" : text.substr(at + mark.size());
}

int leading_number(std::string_view text) {
  int number = 0;
  std::from_chars(text.begin(), text.end(), number);
  return number;
}

/// nvcc writes "FILE(LINE): error: TEXT", and GCC "FILE:LINE:COLUMN: error: TEXT".
std::optional<Diagnostic> read_compiler_error(std::string_view line) {
  if (line.starts_with(' ')) return std::nullopt;  // It quotes the source.
  for (const std::string_view mark : {": error", ": fatal error", ": catastrophic error"}) {
    const std::size_t at = line.find(mark);
    if (at == line.npos) continue;
    std::string_view place = line.substr(0, at);
    if (place.starts_with("./")) place.remove_prefix(2);
    const std::size_t end = place.ends_with(')') ? place.rfind('(') : place.find(':');
    if (end == place.npos) return std::nullopt;
    return Diagnostic{std::string(place.substr(0, end)), leading_number(place.substr(end + 1)),
                      std::string(text_after(line.substr(at + 1), ": "))};
  }
  return std::nullopt;
}

std::optional<Diagnostic> read_placeless_error(std::string_view line) {
  const auto symbol_after = [line](std::string_view mark) {
    const std::string_view rest = text_after(line, mark);
    return rest.substr(0, rest.find('\''));
  };
  if (const auto name = symbol_after("undefined reference to `"); !name.empty()) {
    return Diagnostic{.message = fmt::format("nothing defines {}", name)};
  }
  if (const auto name = symbol_after("multiple definition of `"); !name.empty()) {
    return Diagnostic{.message = fmt::format("{} is defined twice", name)};
  }
  if (const auto name = symbol_after("Undefined reference to '"); !name.empty()) {
    return Diagnostic{.message = fmt::format("no device code defines {}", demangle_symbol(name))};
  }
  if (const auto name = symbol_after("Multiple definition of '"); !name.empty()) {
    return Diagnostic{.message = fmt::format("{} is defined twice", demangle_symbol(name))};
  }
  if (const auto name = symbol_after("Unresolved extern function '"); !name.empty()) {
    return Diagnostic{.message = fmt::format("this file does not define {}. To call the device "
                                             "code of another, build with -rdc",
                                             demangle_symbol(name))};
  }
  const bool from_tool = line.starts_with("ptxas") || line.starts_with("nv");
  if ((from_tool && (contains(line, "error") || contains(line, "fatal"))) ||
      contains(line, "cannot find -l")) {
    return Diagnostic{.message = std::string(line)};
  }
  return std::nullopt;
}

/// A line of the user's that led to an error; 0 if none is known.
struct OwnLine {
  std::string file;
  int line = 0;
};

void move_to_own_line(Diagnostic& error, const OwnLine& own,
                      const std::vector<std::string>& own_files) {
  if (own.line == 0 || error.line == 0 || std::ranges::count(own_files, error.file) != 0) return;
  const std::string header = error.file.substr(error.file.rfind('/') + 1);
  error = {own.file, own.line, fmt::format("{} (in {}:{})", error.message, header, error.line)};
}

}  // namespace

std::vector<Diagnostic> read_diagnostics(std::string_view output,
                                         const std::vector<std::string>& own_files) {
  std::vector<Diagnostic> errors;
  OwnLine context;  // GCC names the user's line before an error, and nvcc after it.
  for (const std::string_view line : split_lines(output)) {
    std::optional<Diagnostic> error = read_compiler_error(line);
    if (!error) error = read_placeless_error(line);
    if (error) {
      if (errors.size() == most_diagnostics) break;
      move_to_own_line(*error, context, own_files);
      if (std::count(errors.begin(), errors.end(), *error) == 0) errors.push_back(*error);
      continue;
    }
    const bool instantiates = line.ends_with("required from here");
    if (instantiates) context = {};
    for (const std::string& file : own_files) {
      if (line.ends_with(" of " + file) && !errors.empty()) {
        move_to_own_line(errors.back(), {file, leading_number(text_after(line, " at line "))},
                         own_files);
      } else if (contains(line, (instantiates ? "" : "from ") + file + ":")) {
        context = {file, leading_number(text_after(line, file + ":"))};
      }
    }
  }
  return errors;
}

std::string describe(const Diagnostic& error) {
  if (error.file.empty()) return error.message;
  return fmt::format("{}:{}: {}", error.file, error.line, error.message);
}

}  // namespace casebook::workshop
