#include "evidence/logs/header.hpp"

#include "evidence/logs/hardware_exceptions.hpp"
#include "evidence/logs/scanner.hpp"
#include "support/text.hpp"

namespace casebook::evidence {
namespace {

/// A header that is known by its first words, and whose numbers follow "of size" and "0x".
struct HeaderForm {
  std::string_view start;
  Kind kind;
  Tool tool;
  bool distinctive;
};

constexpr HeaderForm header_forms[] = {
    {"Program hit ", Kind::api_error, Tool::unknown, true},
    {"CUDA API Error:", Kind::api_error, Tool::unknown, false},
    {"CUDA API Warning:", Kind::api_error, Tool::unknown, false},
    {"Barrier error detected", Kind::barrier, Tool::synccheck, true},
    {"Warpgroup MMA sequence error", Kind::barrier, Tool::synccheck, true},
    {"Deadlock detected", Kind::deadlock, Tool::unknown, false},
    {"Host API memory access error", Kind::uninitialized, Tool::initcheck, true},
    {"Host API uninitialized memory access", Kind::uninitialized, Tool::initcheck, true},
    {"Unused memory in allocation", Kind::other, Tool::initcheck, true},
    {"Unused __", Kind::other, Tool::initcheck, true},
    {"Use-after-free on allocation", Kind::use_after_free, Tool::memcheck, true},
    {"Free-before-alloc on allocation", Kind::other, Tool::memcheck, true},
    {"Leaked an Optix", Kind::leak, Tool::memcheck, true},
    {"Malloc/Free error encountered", Kind::other, Tool::memcheck, true},
    {"Fatal UVM ", Kind::other, Tool::memcheck, true},
    {"Tensor Memory column", Kind::other, Tool::memcheck, false},
    {"Illegal instruction", Kind::other, Tool::unknown, false},
    {"Stack overflow", Kind::other, Tool::unknown, false},
};

std::optional<Header> listed_header(std::string_view line) {
  for (const HeaderForm& form : header_forms) {
    if (!line.starts_with(form.start)) continue;
    Header header{.finding = {.kind = form.kind},
                  .title = line,
                  .tool = form.tool,
                  .distinctive = form.distinctive};
    if (form.kind == Kind::api_error) {
      header.distinctive = form.distinctive && contains(line, "(error ");
      return header;
    }
    if (Scanner size(line); size.through("of size ")) header.finding.size = size.number();
    if (const std::size_t at = line.find(" 0x"); at != std::string_view::npos) {
      header.finding.address = Scanner(line.substr(at + 1)).address();
    }
    if (Scanner unused(line); unused.take("Unused ")) header.finding.space = unused.space();
    if (form.kind == Kind::uninitialized || form.kind == Kind::use_after_free) {
      header.title = line.substr(0, line.find(" at "));
    }
    return header;
  }
  return std::nullopt;
}

/// `Invalid __global__ read of size 4 bytes`, `Uninitialized __global__ memory read of size 4`
std::optional<Header> access_header(std::string_view line) {
  Scanner scanner(line);
  Header header{.title = line};
  if (scanner.take("Invalid ") || scanner.take("Potential invalid ")) {
    header.finding.kind = Kind::out_of_bounds;  // Unless the address line says otherwise.
    header.tool = Tool::memcheck;
  } else if (scanner.take("Uninitialized ")) {
    header.finding.kind = Kind::uninitialized;
    header.tool = Tool::initcheck;
  } else {
    return std::nullopt;
  }
  header.finding.space = scanner.space();
  if (!header.finding.space) return std::nullopt;
  scanner.take(" memory");
  scanner.take(" ");
  header.finding.access = scanner.access();
  header.distinctive = scanner.through("of size ").has_value();
  if (header.distinctive) header.finding.size = scanner.number();
  return header;
}

/// `Leaked 4,000 bytes at 0x7f00 called NAME`
std::optional<Header> leak_header(std::string_view line) {
  Scanner scanner(line);
  if (!scanner.take("Leaked ")) return std::nullopt;
  Header header{.finding = {.kind = Kind::leak, .size = scanner.number()},
                .title = line,
                .tool = Tool::memcheck};
  if (!header.finding.size || !scanner.take(" byte")) return std::nullopt;
  header.distinctive = scanner.through(" at ") && scanner.rest().starts_with("0x");
  header.finding.address = scanner.address();
  if (scanner.rest().empty()) header.title = line.substr(0, line.find(" at "));
  return header;
}

std::optional<Header> exception_header(std::string_view line) {
  const auto kind = kind_of_exception(line);
  if (!kind) return std::nullopt;
  return Header{.finding = {.kind = *kind}, .title = line, .distinctive = contains(line, " or ")};
}

bool take_severity(Scanner& scanner) {
  if (!scanner.take("Error:") && !scanner.take("ERROR:") && !scanner.take("Warning:") &&
      !scanner.take("WARNING:") && !scanner.take("WARN:") && !scanner.take("INFO:") &&
      !scanner.take("Info:")) {
    return false;
  }
  scanner.take(" ");
  return true;
}

std::optional<Header> race_header(std::string_view line) {
  Scanner scanner(line);
  const bool has_severity = take_severity(scanner);
  scanner.take("(Warp Level Programming) ");
  Header header{.finding = {.kind = Kind::race, .space = Space::shared}, .tool = Tool::racecheck};
  if (scanner.take("Race reported")) {
    header.title = line.substr(0, line.size() - scanner.rest().size());
    scanner.take(" between ");
    header.finding.access = scanner.access();
    if (scanner.take(" access at ")) header.location = scanner.rest();
    header.distinctive = has_severity || !header.location.empty();
    return header;
  }
  if (!has_severity && !scanner.take("Potential ")) return std::nullopt;
  if (!scanner.through(" hazard detected")) return std::nullopt;
  header.title = line.substr(0, line.size() - scanner.rest().size());
  if (scanner.take(" at ") && scanner.space() && scanner.take(" ")) {
    header.finding.address = scanner.address();
  }
  if (scanner.through("in block ")) header.finding.block = scanner.triple();
  return header;
}

}  // namespace

std::optional<Header> parse_header(std::string_view line) {
  for (const auto parse :
       {access_header, race_header, leak_header, listed_header, exception_header}) {
    if (auto header = parse(line)) return header;
  }
  Scanner scanner(line);
  if (!take_severity(scanner)) return std::nullopt;
  for (const auto parse : {access_header, leak_header, listed_header, exception_header}) {
    if (auto header = parse(scanner.rest())) return header;
  }
  return std::nullopt;
}

std::optional<ApiError> parse_api_error(std::string_view title) {
  Scanner scanner(title);
  if (!scanner.take("Program hit ")) return std::nullopt;
  const auto name = scanner.through(" (error ");
  const auto code = scanner.number();
  if (!name || !code || *code > 1'000'000) return std::nullopt;
  ApiError error{.code = static_cast<int>(*code), .name = std::string(*name)};
  if (scanner.through("API call to ")) {
    error.call = scanner.rest().substr(0, scanner.rest().find_first_of(". "));
  }
  return error;
}

std::optional<Kind> kind_of_verdict(std::string_view verdict) {
  if (verdict.starts_with("out of bounds")) return Kind::out_of_bounds;
  if (verdict.starts_with("misaligned")) return Kind::misaligned;
  if (contains(verdict, "after it is free")) return Kind::use_after_free;
  return std::nullopt;
}

}  // namespace casebook::evidence
