#include "simulator/runtime/fat_binary.hpp"

#include <fatbinary_section.h>

#include <cstdint>
#include <cstdlib>
#include <cstring>

#include "simulator/machine/launch.hpp"
#include "simulator/runtime/device_model.hpp"
#include "support/architecture.hpp"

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

  std::uint16_t kind;
  std::uint16_t version;
  std::uint32_t header_bytes;
  std::uint64_t payload_bytes;
  std::uint32_t compressed_bytes;  ///< 0 if the payload is plain
  std::uint32_t options_offset;
  std::uint32_t code_version;
  std::int32_t architecture;
};

template <typename Record>
Record record_at(const char* bytes) {
  Record record;
  std::memcpy(&record, bytes, sizeof record);
  return record;
}

}  // namespace

std::string_view ptx_of_fat_binary(const void* wrapper) {
  const auto& description = *static_cast<const __fatBinC_Wrapper_t*>(wrapper);
  if (description.version == FATBINC_LINK_VERSION) {
    throw Unsupported("relocatable device code (compile without -rdc)");
  }
  const auto* start = reinterpret_cast<const char*>(description.data);
  const auto header = record_at<FatHeader>(start);
  if (header.magic != FatHeader::expected_magic) throw Unsupported("this fat binary's format");

  std::string_view best;
  int best_distance = 0;
  bool saw_compressed = false;
  const char* end = start + header.header_bytes + header.payload_bytes;
  for (const char* next = start + header.header_bytes; next < end;) {
    const auto entry = record_at<FatEntry>(next);
    const char* payload = next + entry.header_bytes;
    next = payload + entry.payload_bytes;
    if (entry.kind != FatEntry::ptx_kind) continue;
    const int distance = std::abs(entry.architecture - device_model::architecture);
    if (entry.compressed_bytes != 0) {
      saw_compressed = true;
    } else if (best.empty() || distance < best_distance) {
      best = {payload, strnlen(payload, entry.payload_bytes)};
      best_distance = distance;
    }
  }
  if (!best.empty()) return best;
  throw Unsupported(saw_compressed
                        ? "compressed PTX (compile with -no-compress)"
                        : "a program without PTX (compile with -no-compress -gencode arch=" +
                              ptx_target() + ",code=" + ptx_target() + ")");
}

}  // namespace casebook::simulator
