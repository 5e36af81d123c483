#include "evidence/recording/file.hpp"

#include <fmt/format.h>
#include <zstd.h>

#include <charconv>
#include <memory>
#include <new>

#include "support/error.hpp"
#include "support/text.hpp"

namespace casebook::evidence::recording {
namespace {

constexpr std::string_view file_mark = "casebook recording ";

void take_heading(std::string_view& file) {
  const std::string_view line = take_line(file);
  int format = 0;
  if (line.starts_with(file_mark))
    std::from_chars(line.data() + file_mark.size(), line.data() + line.size(), format);
  if (format < 1) throw InputError("it is not a recording");
  if (format > file_format) {
    throw InputError(fmt::format("it has format {}, and this Casebook reads recordings up to {}",
                                 format, file_format));
  }
}

std::string decompress(std::string_view frame) {
  const unsigned long long size = ZSTD_getFrameContentSize(frame.data(), frame.size());
  if (size >= ZSTD_CONTENTSIZE_ERROR) throw InputError("the recording is damaged at its start");
  if (size > max_recording_bytes) {
    throw InputError(
        fmt::format("the recording passes the limit of {} MiB", max_recording_bytes >> 20));
  }
  std::string fields(size, '\0');
  const std::size_t result = ZSTD_decompress(fields.data(), size, frame.data(), frame.size());
  if (ZSTD_isError(result) != 0) {
    throw InputError(fmt::format("the recording is damaged or cut short ({})",
                                 lower_case(ZSTD_getErrorName(result))));
  }
  return fields;
}

}  // namespace

std::string to_file(const Recording& recording) {
  const std::string fields = write_fields(recording);
  const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context(ZSTD_createCCtx(),
                                                                     ZSTD_freeCCtx);
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_checksumFlag, 1);
  // Not zeroed, so only the part that is used takes memory.
  const std::size_t room = ZSTD_compressBound(fields.size());
  const auto frame = std::make_unique_for_overwrite<char[]>(room);
  const std::size_t size =
      ZSTD_compress2(context.get(), frame.get(), room, fields.data(), fields.size());
  if (ZSTD_isError(size) != 0) throw std::bad_alloc();
  return fmt::format("{}{}\n", file_mark, file_format).append(frame.get(), size);
}

Recording from_file(std::string_view file) {
  take_heading(file);
  Recording recording = read_fields(decompress(file));
  validate(recording);
  return recording;
}

}  // namespace casebook::evidence::recording
