#include "evidence/logs/scanner.hpp"

#include <charconv>

namespace casebook::evidence {

std::optional<std::string_view> Scanner::through(std::string_view word) {
  const std::size_t at = rest_.find(word);
  if (at == std::string_view::npos) return std::nullopt;
  const std::string_view before = rest_.substr(0, at);
  rest_.remove_prefix(at + word.size());
  return before;
}

std::optional<std::uint64_t> Scanner::number() {
  if (rest_.empty() || !is_digit(rest_.front())) return std::nullopt;
  std::uint64_t value = 0;
  for (Scanner next = *this;;) {
    while (!next.rest_.empty() && is_digit(next.rest_.front())) {
      if (__builtin_mul_overflow(value, 10, &value) ||
          __builtin_add_overflow(value, next.rest_.front() - '0', &value)) {
        return std::nullopt;
      }
      next.rest_.remove_prefix(1);
    }
    const Scanner end = next;
    const bool separated = next.take(",") || next.take(".") || next.take("'") || next.take(" ") ||
                           next.take("\u202f") || next.take("\u2019");
    if (!separated || next.rest_.empty() || !is_digit(next.rest_.front())) {
      *this = end;
      return value;
    }
  }
}

std::optional<std::uint64_t> Scanner::hex() {
  if (!rest_.starts_with("0x")) return std::nullopt;
  std::uint64_t value = 0;
  const auto [end, error] =
      std::from_chars(rest_.data() + 2, rest_.data() + rest_.size(), value, 16);
  if (error != std::errc{}) return std::nullopt;
  rest_.remove_prefix(end - rest_.data());
  return value;
}

std::optional<std::uint64_t> Scanner::address() {
  Scanner next = *this;
  const auto value = next.hex();
  const std::string_view after = next.rest_;
  const bool ends_word = after.empty() || after == "." || after.starts_with(". ") ||
                         std::string_view(" ,:;)").find(after.front()) != std::string_view::npos;
  if (!value || !ends_word || after.starts_with(" ..") || after.starts_with(" \u2026")) {
    return std::nullopt;
  }
  *this = next;
  return value;
}

std::optional<Index3> Scanner::triple() {
  const bool square = rest_.starts_with('[');
  Scanner next = *this;
  Index3 index{};
  for (std::size_t axis = 0; axis < index.size(); ++axis) {
    if (!next.take(axis != 0 ? "," : square ? "[" : "(")) return std::nullopt;
    next.take(" ");
    const char* const begin = next.rest_.data();
    const auto [end, error] = std::from_chars(begin, begin + next.rest_.size(), index[axis]);
    if (error != std::errc{}) return std::nullopt;
    next.rest_.remove_prefix(end - begin);
  }
  if (!next.take(square ? "]" : ")")) return std::nullopt;
  *this = next;
  return index;
}

std::optional<Space> Scanner::space() {
  // Markdown turns __global__ into a bold word, which is then copied without its underscores.
  if (take("__global__") || take("global") || take("**global**")) return Space::global;
  if (take("__shared__") || take("shared") || take("**shared**")) return Space::shared;
  if (take("__local__") || take("local") || take("**local**")) return Space::local;
  if (take("__constant__")) return Space::constant;
  return std::nullopt;
}

std::optional<Access> Scanner::access() {
  if (take("read") || take("Read")) return Access::read;
  if (take("write") || take("Write")) return Access::write;
  if (take("atomic") || take("Atomic")) return Access::atomic;
  return std::nullopt;
}

}  // namespace casebook::evidence
