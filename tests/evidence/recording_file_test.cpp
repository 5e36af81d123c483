#include <gmock/gmock.h>

#include <bit>
#include <functional>
#include <random>

#include "evidence/pack/pack.hpp"
#include "evidence/recording/file.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "testing/paths.hpp"

namespace casebook::evidence::recording {
namespace {

namespace fs = std::filesystem;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

/// Something in every table.
Recording small_recording() {
  using enum Type::Kind;
  Recording it{.files = {{"a.cu", true}},
               .launches = {{"scale<int>", {{2, 1, 1}, {40, 1, 1}}, 0, {0, 30}, {0, 3}}},
               .launch = 0,
               .block = {1, 0, 0},
               .suspect = Suspect{0, {1, 0, 0}}};
  it.types = {{signed_integer, "int", 4},
              {array, "int[2]", 8, 0},
              {pointer, "Node*", 8, 3},
              {structure, "Node", 24, none, {{"next", 2}, {"pair", 1, 8}, {"flag", 0, 16, 3, 2}}},
              {enumeration, "Mode", 4, none, {}, {{"down", -1}}}};
  it.scopes = {{}, {0}};
  it.objects = {{{.base = 4096, .size = 16, .allocated = {{"main", "a.cu", 28}}},
                 4096,
                 {{0, 8, Extent::State::written, 0, 0}, {8, 8, Extent::State::unwritten}}}};
  it.variables = {{"node", 3, 1, {0, 4}}, {"table", 1, none, {0, 1}, false, 0}};
  it.outside_writes = {{"cudaMemcpy", {0, 29}}};
  it.calls = {{"scale<int>"}, {"helper", 0, {0, 5}, 1}};
  it.placements = {{0, 0, 1ULL << 42}};
  it.visits = {{0, ~0U, ~0U, {0, 4}, 0, 1}, {1, 0b101, 0b1, {0, 5}, 1, 0, 1, 0}};
  it.assignments = {{0, 0, 0b11, 8, 4, 8}};
  it.accesses = {{Access::read, 0, 0b1, 4, false, 0, 4},
                 {Access::write, 0, 0b100, 4, true, 1, none}};
  it.meetings = {{Meeting::Kind::block_barrier, {0, 1}, false}};
  it.faults = {{Kind::race, "Race", {1, 2, 1}, Spot{0, 31}}};
  it.streams = {{{.name = "scale<int>"}, {.kind = Operation::Kind::free, .waits_for = {0}}},
                {{{0, Access::read}, {1}, {0, 28}}}};
  it.bytes.assign(16, std::byte{7});
  it.offsets = {4, -4};
  return it;
}

/// Follows every Id as a reader would, and throws std::out_of_range where one points nowhere.
void follow_every_id(const Recording& it) {
  const auto bytes_at = [&](std::uint64_t first, std::uint64_t count) {
    if (count != 0) static_cast<void>(it.bytes.at(first + count - 1));
  };
  const auto lanes = [](LaneMask mask) { return static_cast<std::uint64_t>(std::popcount(mask)); };
  const std::function<void(Id)> open_type = [&](Id id) {
    const Type& type = it.types.at(id);
    if (type.kind == Type::Kind::array) open_type(type.element);
    for (const Member& member : type.members) open_type(member.type);
  };
  for (const Variable& variable : it.variables) open_type(variable.type);
  for (const Visit& visit : it.visits) {
    static_cast<void>(it.launches.at(it.launch));
    if (visit.line.file != none) static_cast<void>(it.files.at(visit.line.file));
    for (Id call = visit.call; call != none;) call = it.calls.at(call).caller;
    for (Id scope = visit.scope; scope != none;) scope = it.scopes.at(scope).parent;
  }
  for (const Assignment& set : it.assignments) {
    static_cast<void>(it.variables.at(set.variable));
    bytes_at(set.bytes, lanes(set.lanes) * set.size);
  }
  for (const MemoryAccess& access : it.accesses) {
    if (access.lanes != 0)
      static_cast<void>(it.offsets.at(access.offsets + lanes(access.lanes) - 1));
    if (!access.is_refused) bytes_at(access.bytes, lanes(access.lanes) * access.size);
  }
  for (const Object& object : it.objects) {
    for (const Extent& extent : object.extents) {
      if (extent.writer != none) static_cast<void>(it.outside_writes.at(extent.writer));
      if (extent.state == Extent::State::written) bytes_at(extent.bytes, extent.size);
    }
  }
  for (const Meeting& meeting : it.meetings) {
    for (const Id visit : meeting.arrivals) static_cast<void>(it.visits.at(visit));
  }
  for (const Fault& fault : it.faults) static_cast<void>(it.visits.at(fault.spot.visit));
}

auto is_refused_with(const std::string& words) {
  return ThrowsMessage<InputError>(HasSubstr(words));
}

TEST(RecordingFile, GivesBackWhatWasWritten) {
  const Recording read = from_file(to_file(small_recording()));
  EXPECT_EQ(write_fields(read), write_fields(small_recording()));
  EXPECT_EQ(read.visits.at(0).lanes, ~0U);
  EXPECT_EQ(read.offsets, (std::vector<std::int64_t>{4, -4}));
  EXPECT_EQ(read.placements.at(0).address, 1ULL << 42);
  EXPECT_EQ(read.types.at(4).enumerators.at(0).value, -1);
  EXPECT_EQ(read.accesses.at(1).bytes, none);
  EXPECT_EQ(read.streams.missing_edges.at(0).first.access, Access::read);
}

TEST(RecordingFile, NamesWhatIsWrongWithIt) {
  const std::string file = to_file(small_recording());
  const std::string frame = file.substr(file.find('\n'));
  EXPECT_THAT([] { from_file(""); }, is_refused_with("not a recording"));
  EXPECT_THAT([&] { from_file("casebook recording 2" + frame); }, is_refused_with("format 2"));
  EXPECT_THAT([&] { from_file(file.substr(0, file.size() - 9)); }, is_refused_with("cut short"));
  // A frame's heading that promises 2^40 bytes.
  const std::string huge("casebook recording 1\n\x28\xb5\x2f\xfd\xe0\0\0\0\0\0\1\0\0", 34);
  EXPECT_THAT([&] { from_file(huge); }, is_refused_with("256 MiB"));
  // Twenty million files, which would take 800 MB.
  const std::string many = "\x80\xb4\x89\x13" + std::string(20 << 20, '\0');
  EXPECT_THAT([&] { read_fields(many); }, is_refused_with("256 MiB"));
}

TEST(RecordingFile, RefusesCyclesAndWhatLiesOutside) {
  const std::vector<std::function<void(Recording&)>> damages = {
      [](Recording& it) { it.calls[0].caller = 1; },
      [](Recording& it) { it.scopes[1].parent = 1; },
      [](Recording& it) { it.types[1].element = 1; },
      [](Recording& it) { it.types[3].members[1].offset = 20; },
      [](Recording& it) { it.visits[1].lanes = 1U << 8 | 1; },
      [](Recording& it) { it.visits[0].first_access = 1; },
      [](Recording& it) { it.assignments[0].offset = 21; },
      [](Recording& it) { it.offsets[0] = 13; },
      [](Recording& it) { it.faults[0].spot.lane = 1; },
      [](Recording& it) {
        it.block = {2, 0, 0};
      },
      [](Recording& it) { it.launch = none; }};
  for (std::size_t index = 0; index < damages.size(); ++index) {
    Recording damaged = small_recording();
    damages[index](damaged);
    EXPECT_THAT([&] { from_file(to_file(damaged)); }, is_refused_with("damaged")) << index;
  }
}

TEST(RecordingFile, AnyCorruptionIsRefusedOrSafeToFollow) {
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed)
  const std::string fields = write_fields(small_recording());
  int refused = 0;
  constexpr int trials = 5000;
  for (int trial = 0; trial < trials; ++trial) {
    std::string damaged = fields;
    for (int count = 1 + trial % 3; count > 0; --count)
      damaged[random() % damaged.size()] =
          static_cast<char>(random() % (trial % 2 == 0 ? 12 : 256));
    try {
      const Recording read = read_fields(damaged);
      validate(read);
      follow_every_id(read);
    } catch (const InputError&) {
      ++refused;
    }
  }
  EXPECT_GT(refused, trials / 4);
  EXPECT_LT(refused, trials);

  const std::string file = to_file(small_recording());
  for (std::size_t at = file.find('\n') + 1; at < file.size(); ++at) {
    std::string damaged = file;
    damaged[at] = static_cast<char>(~damaged[at]);
    EXPECT_THROW(from_file(damaged), InputError) << at;
  }
}

TEST(RecordingFile, APackReadsItOnlyWhenItIsUsed) {
  const TemporaryFolder folder;
  Pack pack{.runs = {{.backend = Backend::cpu, .tool = Tool::simulator}}};
  pack.runs[0].recording = std::make_shared<Recording>(small_recording());
  save_pack(pack, folder.path() / "pack", Replace::no);
  EXPECT_EQ(load_pack(folder.path() / "pack").runs.at(0).recording->visits.size(), 2U);

  write_file(folder.path() / "pack/runs/cpu-simulator.recording", "casebook recording 1\nno");
  const Pack damaged = load_pack(folder.path() / "pack");
  EXPECT_THAT([&] { damaged.runs.at(0).recording.share(); },
              is_refused_with("runs/cpu-simulator.recording"));
}

TEST(RecordingFile, EveryCaseShipsOneAndTogetherTheyAreSmall) {
  std::uintmax_t bytes = 0;
  int count = 0;
  for (const fs::directory_entry& entry : fs::directory_iterator(testing::source_dir() / "cases")) {
    const fs::path& folder = entry.path();
    if (!folder.filename().string().starts_with("case")) continue;
    const fs::path file = folder / "evidence/runs/cpu-simulator.recording";
    const Recording recording = from_file(read_file(file));
    // A launch that CUDA refuses runs no block.
    EXPECT_EQ(recording.visits.empty(), recording.launches.empty()) << file;
    bytes += fs::file_size(file);
    ++count;
  }
  EXPECT_GE(count, 20);
  EXPECT_LT(bytes, 10'000'000U);
}

}  // namespace
}  // namespace casebook::evidence::recording
