#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "evidence/finding.hpp"

// How the simulator is asked for a recording.
namespace casebook::evidence::recording {

inline constexpr const char* file_variable = "CASEBOOK_SIM_RECORD";
inline constexpr const char* kernel_variable = "CASEBOOK_SIM_RECORD_KERNEL";
inline constexpr const char* launch_variable = "CASEBOOK_SIM_RECORD_LAUNCH";
inline constexpr const char* block_variable = "CASEBOOK_SIM_RECORD_BLOCK";
inline constexpr const char* window_variable = "CASEBOOK_SIM_RECORD_WINDOW";
inline constexpr const char* skip_variable = "CASEBOOK_SIM_RECORD_SKIP";
inline constexpr const char* then_variable = "CASEBOOK_SIM_RECORD_THEN";

struct Request {
  /// What the program does once the block is recorded. Each is bounded by a count of instructions.
  enum class Then : std::uint8_t {
    stop,
    list,    ///< it runs on for a while, for its launches and streams
    search,  ///< it first runs on for far longer, up to a finding in a kernel
  };

  std::string file;
  std::string kernel;  ///< a part of its name
  /// Among those of `kernel`. With none, the first that has the block, and is of the user's own
  /// unless a kernel is named.
  std::optional<std::uint32_t> launch;
  /// With none, the one that the launch is cut down to, or else the first.
  std::optional<Index3> block;
  std::uint32_t window = 0;
  bool may_skip = false;  ///< earlier blocks of the launch, if they would take long
  Then then = Then::list;
};

inline constexpr std::array<const char*, 3> then_names = {"stop", "list", "search"};

}  // namespace casebook::evidence::recording
