#include "evidence/inspect/history.hpp"

#include <gtest/gtest.h>

#include <optional>
#include <random>

namespace casebook::evidence::inspect {
namespace {

constexpr std::uint32_t object_size = 48;
constexpr std::uint32_t written_before = 16;

/// What replaying the stores one by one leaves in each byte, and which access left it.
struct Replayed {
  std::array<std::optional<std::byte>, object_size> bytes;
  std::array<Id, object_size> writers;
};

/// Adds a store of any width at any offset, by a few lanes, whose highest wins.
void add_store(Recording& recording, Replayed& memory, std::mt19937& random) {
  const std::uint32_t size = 1U << random() % 5;
  const auto lanes = static_cast<LaneMask>(1 + random() % 7);
  const auto id = static_cast<Id>(recording.accesses.size());
  recording.accesses.push_back({Access::write, 0, lanes, size, false, Id(recording.offsets.size()),
                                Id(recording.bytes.size())});
  for_each_lane(lanes, [&](unsigned) {
    const std::size_t offset = random() % (object_size - size + 1);
    recording.offsets.push_back(static_cast<std::int64_t>(offset));
    for (std::size_t i = 0; i < size; ++i) {
      memory.bytes[offset + i] = recording.bytes.emplace_back(std::byte(random()));
      memory.writers[offset + i] = id;
    }
  });
}

TEST(History, ReadsWhatReplayingTheStoresGives) {
  std::mt19937 random(11);
  for (int round = 0; round < 40; ++round) {
    Recording recording;
    using enum recording::Extent::State;
    recording.objects.push_back(
        {.memory = {.size = object_size},
         .extents = {{0, written_before, written, none, 0},
                     {written_before, object_size - written_before, unwritten}}});
    Replayed memory;
    memory.writers.fill(none);
    for (std::size_t i = 0; i < written_before; ++i) {
      memory.bytes[i] = recording.bytes.emplace_back(std::byte(i));
    }
    std::vector<Replayed> times{memory};
    for (int store = 0; store < 12; ++store) {
      add_store(recording, memory, random);
      times.push_back(memory);
    }

    const History history(recording);
    for (int question = 0; question < 100; ++question) {
      const auto time = static_cast<Id>(random() % times.size());
      const std::uint32_t size = 1U << random() % 4;
      const std::size_t offset = random() % (object_size - size + 1);
      Reading expected;
      Id writer = none;
      for (std::size_t i = offset + size; i-- > offset;) {
        const std::optional<std::byte> byte = times[time].bytes[i];
        if (!byte) expected.state = Reading::State::unwritten;
        expected.bits = expected.bits << 8 | std::to_integer<unsigned>(byte.value_or(std::byte{}));
        writer = std::max(writer + 1, times[time].writers[i] + 1) - 1;
      }
      if (!expected.is_known()) expected.bits = 0;
      ASSERT_EQ(history.read_memory(0, std::int64_t(offset), size, time), expected);
      ASSERT_EQ(history.writer(0, std::int64_t(offset), size, time).access, writer);
    }
    EXPECT_EQ(history.read_memory(0, object_size - 3, 4, 0).state, Reading::State::outside);
    EXPECT_EQ(history.read_memory(0, -1, 4, 0).state, Reading::State::outside);
  }
}

}  // namespace
}  // namespace casebook::evidence::inspect
