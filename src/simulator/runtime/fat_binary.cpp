#include "simulator/runtime/fat_binary.hpp"

#include <fatbinary_section.h>
#include <fmt/format.h>
#include <lz4.h>
#include <zstd.h>

#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <optional>
#include <utility>

#include "simulator/machine/launch.hpp"
#include "simulator/runtime/device_model.hpp"

namespace casebook::simulator {
namespace {

struct FatHeader {
  static constexpr std::uint32_t expected_magic = 0xBA55ED50;

  std::uint32_t magic;
  std::uint16_t version;
  std::uint16_t header_bytes;
  std::uint64_t payload_bytes;
};

struct FatEntry {
  static constexpr std::uint16_t ptx_kind = 1;
  static constexpr std::uint64_t lz4_flag = 0x2000;
  static constexpr std::uint64_t zstd_flag = 0x8000;

  std::uint16_t kind;
  std::uint16_t version;
  std::uint32_t header_bytes;
  std::uint64_t payload_bytes;
  std::uint32_t compressed_bytes;  ///< 0 if the payload is plain
  std::uint32_t options_offset;
  std::uint32_t code_version;
  std::int32_t architecture;
  std::uint64_t name_place;
  std::uint64_t flags;
  std::uint64_t unknown;
  std::uint64_t plain_bytes;  ///< of a compressed payload
};

template <typename Record>
Record record_at(const char* bytes) {
  Record record;
  std::memcpy(&record, bytes, sizeof record);
  return record;
}

/// A driver takes the newest PTX that is not newer than its device. The simulator also tries one
/// that is, and refuses the instructions that it lacks.
bool suits_better(int architecture, int other) {
  const auto rank = [](int number) {
    return std::pair(number > device_model::architecture,
                     std::abs(number - device_model::architecture));
  };
  return rank(architecture) < rank(other);
}

std::string text_of(const FatEntry& entry, const char* payload) {
  if (entry.compressed_bytes == 0) return {payload, strnlen(payload, entry.payload_bytes)};
  std::string text(entry.plain_bytes, '\0');
  std::size_t size = 0;
  if ((entry.flags & FatEntry::zstd_flag) != 0) {
    size = ZSTD_decompress(text.data(), text.size(), payload, entry.compressed_bytes);
  } else if ((entry.flags & FatEntry::lz4_flag) != 0) {
    size = LZ4_decompress_safe(payload, text.data(), static_cast<int>(entry.compressed_bytes),
                               static_cast<int>(text.size()));
  }
  if (size == 0 || size > text.size()) {
    throw Unsupported("the way in which this program's PTX is compressed. Build with -no-compress");
  }
  text.resize(strnlen(text.data(), size));
  return text;
}

/// None if it holds only machine code.
std::optional<std::string> best_ptx_in(const void* fat_binary) {
  const auto* start = static_cast<const char*>(fat_binary);
  const auto header = record_at<FatHeader>(start);
  if (header.magic != FatHeader::expected_magic) throw Unsupported("this fat binary's format");
  FatEntry best{};
  const char* best_payload = nullptr;
  const char* end = start + header.header_bytes + header.payload_bytes;
  for (const char* next = start + header.header_bytes; next < end;) {
    const auto entry = record_at<FatEntry>(next);
    const char* payload = next + entry.header_bytes;
    next = payload + entry.payload_bytes;
    if (entry.kind != FatEntry::ptx_kind) continue;
    if (best_payload != nullptr && !suits_better(entry.architecture, best.architecture)) continue;
    best = entry;
    best_payload = payload;
  }
  if (best_payload == nullptr) return std::nullopt;
  return text_of(best, best_payload);
}

}  // namespace

std::vector<std::string> ptx_of_fat_binary(const void* wrapper) {
  const auto& description = *static_cast<const __fatBinC_Wrapper_t*>(wrapper);
  std::vector<const void*> parts = {description.data};
  if (description.version == FATBINC_LINK_VERSION) {
    // What nvlink made is machine code. The PTX is in the files that it was made from.
    parts.clear();
    for (auto* part = static_cast<void**>(description.filename_or_fatbins); *part != nullptr;
         ++part)
      parts.push_back(*part);
  }
  std::vector<std::string> texts;
  for (const void* part : parts) {
    if (std::optional<std::string> ptx = best_ptx_in(part)) texts.push_back(std::move(*ptx));
  }
  if (texts.empty()) {
    throw Unsupported(fmt::format(
        "a program without PTX. Build with `-arch=sm_{0}`, which keeps it; in CMake, set "
        "CMAKE_CUDA_ARCHITECTURES to {0}",
        device_model::architecture));
  }
  return texts;
}

}  // namespace casebook::simulator
