#pragma once

#include <map>
#include <optional>
#include <string>

#include "workshop/course/case.hpp"
#include "workshop/judge/verdict.hpp"

namespace casebook::workshop {

/// How a check failed: which tests, on which input, with which values and which finding. It holds
/// no line and no address, which any edit moves. Empty unless the tests ran and the verdict is
/// fail.
std::string failure_signature(const CheckResult& result);

/// How broken.cu and each wrong fix failed on the simulator: `failures.toml` in a case's solution.
struct KnownFailures {
  std::string toolkit;                            ///< another nvcc may make them fail otherwise
  std::map<std::string, std::string> signatures;  ///< by "broken" or "wrong/NAME"

  /// Empty if the case has none. Throws InputError.
  static KnownFailures read(const Case& exercise);
  void write(const Case& exercise) const;
};

struct WrongFix {
  std::string name;  ///< of its patch
  std::string title;
  std::string reason;
};

/// The shipped wrong fix that fails exactly as this attempt did. Where the untouched file or
/// another fix fails in the same way, or no test failed, the attempt's edit must resemble that
/// fix's too.
std::optional<WrongFix> matching_wrong_fix(const Case& exercise, const CheckResult& result);

/// Whether the checked files differ from the shipped ones only in space and comments.
bool is_untouched(const Case& exercise, const evidence::Pack& attempt);

}  // namespace casebook::workshop
