#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "evidence/pack/pack.hpp"

// Whether a run of the fixed code shows that the fix works.
namespace casebook::evidence {

/// What became of the errors of one kind on one line. It points into the pack.
struct ErrorFate {
  enum class Kind : std::uint8_t {
    went,
    stayed,
    is_new,
    not_judged,  ///< nothing that could have seen it ran to its end
  };

  Kind kind = Kind::went;
  /// Of the fixed code if it shows there; else of the first. Null for a program that just failed.
  const Finding* finding = nullptr;
  Frame where;
  std::size_t count = 1;
  int exit_status = 0;  ///< of such a program
};

struct Proof {
  enum class Verdict : std::uint8_t { confirmed, failed, not_judged };

  Verdict verdict = Verdict::not_judged;
  std::string reason;  ///< a sentence
  std::vector<ErrorFate> fates;
};

std::string_view name_of(ErrorFate::Kind kind);
std::string_view name_of(Proof::Verdict verdict);

/// For `pack.after[capture]`. Earlier captures of the very same code count with it, so that a
/// lucky run does not make up for one that failed.
Proof prove_fix(const Pack& pack, std::size_t capture);

}  // namespace casebook::evidence
