#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace casebook::evidence {

/// The part that a line of the shipped kernel plays in its failure.
enum class LineRole : std::uint8_t { cause, related, symptom, elsewhere };

std::string_view name_of(LineRole role);
std::optional<LineRole> line_role_named(std::string_view name);

inline constexpr std::size_t most_reason_bytes = 1000;

/// Where a learner says that the cause is, and why.
struct CauseClaim {
  int line = 0;
  std::string because;           ///< printable; may be empty
  std::optional<LineRole> role;  ///< none: the case does not say where its cause is
  std::string file;              ///< empty in a case of one file

  bool operator==(const CauseClaim&) const = default;
};

/// "24", or "24 of choose.cuh"
std::string line_of(const CauseClaim& claim);
/// "Line 24 is the cause." Like the next, it is the same for every case, so it gives nothing away.
std::string answer_to(const CauseClaim& claim);
/// What to do after that answer.
std::string_view advice_after(const CauseClaim& claim);

}  // namespace casebook::evidence
