#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "evidence/recording/recording.hpp"

// A recording's file: a line with the format's number, then its fields in one Zstandard frame.
namespace casebook::evidence::recording {

inline constexpr int file_format = 1;
/// For the file, for its fields, and for the tables that are made of them.
inline constexpr std::size_t max_recording_bytes = std::size_t{256} << 20;

std::string to_file(const Recording& recording);
/// Throws InputError. What it returns has passed `validate`.
Recording from_file(std::string_view file);

/// The fields before compression.
std::string write_fields(const Recording& recording);
/// Throws InputError, and does not validate.
Recording read_fields(std::string_view fields);

/// Throws InputError unless all that the comments of Recording's types promise is so. Then an Id
/// may be used as an index with no check, once it has been compared with `none` where that is
/// allowed.
void validate(const Recording& recording);

}  // namespace casebook::evidence::recording
