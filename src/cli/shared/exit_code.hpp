#pragma once

#include "workshop/judge/verdict.hpp"

// Scripts depend on these.
namespace casebook::cli::exit_code {

inline constexpr int done = 0;
inline constexpr int code_failed = 1;
inline constexpr int bad_input = 2;
inline constexpr int cannot_judge = 3;
inline constexpr int interrupted = 130;

inline int of(workshop::Verdict verdict) {
  if (verdict == workshop::Verdict::pass) return done;
  return verdict == workshop::Verdict::fail ? code_failed : cannot_judge;
}

}  // namespace casebook::cli::exit_code
