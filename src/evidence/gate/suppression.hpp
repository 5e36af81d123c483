#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "evidence/gate/pattern.hpp"
#include "evidence/run.hpp"

// A record of Compute Sanitizer's `--xml --save`, read as its `--suppressions` reads it. Whatever a
// record leaves out matches anything.
namespace casebook::evidence {

struct FramePattern {
  std::optional<Pattern> function;
  std::optional<Pattern> file;    ///< of the base name
  std::optional<Pattern> module;  ///< likewise
};

struct AccessPattern {
  std::optional<Access> access;
  FramePattern where;
};

struct Suppression {
  enum class Subject : std::uint8_t {
    failed_call,
    uninitialized_read,
    uninitialized_copy,
    race,
    leak,
    nothing,  ///< such as an invalid access, which the sanitizer does not suppress either
  };
  using IndexPattern = std::array<std::optional<std::uint64_t>, 3>;

  Subject subject = Subject::nothing;
  std::string kind;  ///< as the file has it
  std::optional<Pattern> call;
  std::optional<std::uint64_t> error_code;
  std::optional<Pattern> error_name;
  std::optional<std::uint64_t> size;
  IndexPattern thread;
  IndexPattern block;
  AccessPattern fault;
  std::vector<AccessPattern> other_accesses;
  std::vector<FramePattern> device_callers;
  std::vector<FramePattern> host_frames;

  /// A finding must match both. The first is the same for all of a site, a kind and an access.
  bool matches_place(const Finding& finding, Backend backend) const;
  bool matches_numbers(const Finding& finding) const;
};

/// Throws InputError, which names the record at fault.
std::vector<Suppression> read_suppressions(std::string bytes);
std::vector<Suppression> read_suppressions_file(const std::filesystem::path& path);

}  // namespace casebook::evidence
