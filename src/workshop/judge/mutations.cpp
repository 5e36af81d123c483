#include "workshop/judge/mutations.hpp"

#include <algorithm>
#include <array>
#include <optional>

#include "evidence/cpp_lexer.hpp"
#include "support/text.hpp"

namespace casebook::workshop {
namespace {

using MutantKind = Mutant::Kind;

std::optional<MutantKind> kind_of_dropping(std::string_view function) {
  if (function == "__syncthreads" || function == "__syncwarp") return MutantKind::barrier;
  if (function.starts_with("__threadfence")) return MutantKind::fence;
  if (!function.starts_with("cuda")) return std::nullopt;
  if (function.ends_with("Synchronize") || function == "cudaStreamWaitEvent") {
    return MutantKind::wait;
  }
  if (function.starts_with("cudaFree") || function.ends_with("Destroy")) return MutantKind::release;
  return std::nullopt;
}

/// Empty for a word that names no 64-bit integer.
std::string_view narrower_type(std::string_view word) {
  if (word == "int64_t" || word == "ptrdiff_t" || word == "long") return "int";
  return word == "uint64_t" || word == "size_t" ? "unsigned" : "";
}

class Mutator {
 public:
  explicit Mutator(std::string_view source) : source_(source) {
    evidence::CppLexer lexer;
    for (const std::string_view line : split_lines(source)) {
      const std::vector<evidence::Lexeme> lexemes = lexer.split(line);
      for (const evidence::Lexeme& lexeme : lexemes) {
        using enum evidence::Lexeme::Kind;
        if (lexeme.kind == directive) break;
        if (lexeme.kind != space && lexeme.kind != comment) words_.push_back(lexeme.text);
      }
    }
  }

  std::vector<Mutant> all() && {
    for (std::size_t at = 0; at < words_.size(); ++at) {
      drop_guard(at);
      drop_call(at);
      narrow_type(at);
      shift_bound(at);
    }
    std::stable_sort(mutants_.begin(), mutants_.end(),
                     [](const Mutant& a, const Mutant& b) { return a.line < b.line; });
    return std::move(mutants_);
  }

 private:
  std::string_view word(std::size_t at) const { return at < words_.size() ? words_[at] : ""; }
  std::size_t start_of(std::size_t at) const { return words_[at].data() - source_.data(); }
  std::size_t end_of(std::size_t at) const { return start_of(at) + words_[at].size(); }
  std::string_view between(std::size_t first, std::size_t last) const {
    return source_.substr(start_of(first), end_of(last) - start_of(first));
  }

  /// The bracket that closes the one at `open`; none if there is no such pair.
  std::optional<std::size_t> partner_of(std::size_t open) const {
    if (word(open) != "(" && word(open) != "{") return std::nullopt;
    int depth = 0;
    for (std::size_t at = open; at < words_.size(); ++at) {
      depth += word(at) == "(" || word(at) == "{" ? 1 : word(at) == ")" || word(at) == "}" ? -1 : 0;
      if (depth == 0) return at;
    }
    return std::nullopt;
  }

  void replace(MutantKind kind, std::size_t first, std::size_t last, std::string with) {
    const std::string_view before = source_.substr(0, start_of(first));
    const auto breaks = [](std::string_view text) {
      return std::count(text.begin(), text.end(), '\n');
    };
    with.append(breaks(between(first, last)) - breaks(with), '\n');
    Mutant mutant{kind, static_cast<int>(breaks(before)) + 1};
    mutant.text.append(before).append(with).append(source_.substr(end_of(last)));
    mutant.becomes = trim(split_lines(mutant.text).at(mutant.line - 1));
    mutants_.push_back(std::move(mutant));
  }

  /// A test that leaves never does, and any other always lets its body run. Of several conditions,
  /// each is dropped alone.
  void drop_guard(std::size_t at) {
    const std::optional<std::size_t> close = word(at) == "if" ? partner_of(at + 1) : std::nullopt;
    // Passing on a failed call's status guards nothing that a test can reach.
    if (!close || *close == at + 2 || contains(between(at, *close), "cudaSuccess")) return;
    const std::string_view body = word(*close + (word(*close + 1) == "{" ? 2 : 1));
    const bool leaves = body == "return" || body == "continue" || body == "break";
    const std::string_view joint = leaves ? "|" : "&";
    std::size_t first = at + 2;
    for (std::size_t next = first; next <= *close; next = partner_of(next).value_or(next) + 1) {
      if (next != *close && (word(next) != joint || word(next + 1) != joint)) continue;
      if (first < next) replace(MutantKind::guard, first, next - 1, leaves ? "false" : "true");
      first = next + 2;
    }
  }

  void drop_call(std::size_t at) {
    const std::optional<MutantKind> kind = kind_of_dropping(word(at));
    const std::optional<std::size_t> close = kind ? partner_of(at + 1) : std::nullopt;
    if (!close) return;
    replace(*kind, at, *close, word(at).starts_with("cuda") ? "cudaError_t()" : "void()");
  }

  void narrow_type(std::size_t at) {
    std::string narrow(narrower_type(word(at)));
    if (narrow.empty() || word(at - 1) == "long") return;
    const std::size_t first = word(at - 1) == "::" && word(at - 2) == "std" ? at - 2 : at;
    std::size_t last = word(at + 1) == "long" ? at + 1 : at;
    // Braces would refuse to narrow.
    if (const auto close = word(last + 1) == "{" ? partner_of(last + 1) : std::nullopt) {
      const std::string_view braced = between(last + 1, *close);
      narrow.append("(").append(braced.substr(1, braced.size() - 2)).append(")");
      last = *close;
    }
    replace(MutantKind::type, first, last, narrow);
  }

  void shift_bound(std::size_t at) {
    if ((word(at) != "<" && word(at) != ">") || at == 0 || word(at - 1) == "template") return;
    const std::size_t last = word(at + 1) == "=" ? at + 1 : at;
    const auto is_space = [&](std::size_t place) {
      return place < source_.size() && trim(source_.substr(place, 1)).empty();
    };
    if (!is_space(start_of(at) - 1) || !is_space(end_of(last))) return;
    replace(MutantKind::bound, at, last, std::string(word(at)) + (last == at ? "=" : ""));
  }

  std::string_view source_;
  std::vector<std::string_view> words_;  ///< they point into the source
  std::vector<Mutant> mutants_;
};

}  // namespace

std::string_view describe(Mutant::Kind kind) {
  constexpr std::array words = {"drop a guard", "drop a barrier", "drop a fence", "drop a wait",
                                "drop a free",  "narrow a type",  "shift a bound"};
  return words.at(static_cast<std::size_t>(kind));
}

std::vector<Mutant> mutants_of(std::string_view source) { return Mutator(source).all(); }

}  // namespace casebook::workshop
