#include "evidence/pack/portable.hpp"
#include "evidence/pack/sources.hpp"
#include "evidence/samples.hpp"

namespace casebook::evidence {
namespace {

class PackTest : public ::testing::Test {
 protected:
  Pack sample() const {
    Pack pack = subject_of(captured("tail.log")).pack;
    pack.runs[0].exit_status = 1;
    pack.runs[0].provenance = {.device = "H100", .command = {"./zoo", "a b"}};
    pack.sources.push_back({"src/zoo.cu", "int x;\n"});
    pack.own_files = {"zoo.cu"};
    record_source_hashes(pack);
    return pack;
  }

  std::string load_refusal() const {
    return refusal([&] { load_pack(folder); });
  }

  Pack naming(const std::string& file) const {
    Pack pack = subject_of(marked({"Warp assert", "    at k()+0x10 in " + file + ":1"})).pack;
    gather_sources(pack, root);
    return pack;
  }

  TemporaryFolder scratch;
  std::filesystem::path folder = scratch.path() / "a pack";
  std::filesystem::path root = scratch.path() / "root";
};

TEST_F(PackTest, SurvivesTheRoundTrip) {
  Pack saved = sample();
  saved.runs.push_back({.tool = Tool::none, .program_output = "wrong\n", .complete = true});
  save_pack(saved, folder, Replace::no);
  const Pack pack = open_pack_or_log(folder / "pack.json");
  ASSERT_EQ(pack.runs.size(), 2);
  EXPECT_EQ(pack.runs[0].log, captured("tail.log"));
  EXPECT_TRUE(pack.runs[0].findings == saved.runs[0].findings);
  EXPECT_EQ(pack.runs[0].exit_status, 1);
  EXPECT_THAT(pack.runs[0].provenance.command, ElementsAre("./zoo", "a b"));
  EXPECT_EQ(pack.runs[1].program_output, "wrong\n");
  EXPECT_EQ(find_source(pack, "zoo.cu")->text, "int x;\n");
  EXPECT_THAT(pack.own_files, ElementsAre("zoo.cu"));
  EXPECT_THAT(pack.warnings, IsEmpty());
}

TEST_F(PackTest, IsReplacedOnlyByForceAndKeepsPeoplesFiles) {
  save_pack(sample(), folder, Replace::no);
  write_file(folder / "notes.toml", "title = \"Mine\"\n");
  write_file(folder / "sketch.txt", "kept");
  const Pack other = subject_of(captured("race.log")).pack;
  EXPECT_THAT(refusal([&] { save_pack(other, folder, Replace::no); }), HasSubstr("--force"));

  save_pack(other, folder / "", Replace::yes);
  EXPECT_EQ(load_pack(folder).notes.title, "Mine");
  EXPECT_EQ(load_pack(folder).runs.at(0).tool, Tool::racecheck);
  EXPECT_EQ(read_file(folder / "sketch.txt"), "kept");
  EXPECT_FALSE(std::filesystem::exists(folder / "source"));
}

TEST_F(PackTest, NeverReplacesAFolderThatIsNoPack) {
  write_file(folder / "source/main.cu", "precious");
  EXPECT_THAT(refusal([&] { save_pack(sample(), folder, Replace::yes); }),
              HasSubstr("other files"));
  EXPECT_EQ(read_file(folder / "source/main.cu"), "precious");
}

TEST_F(PackTest, AFailedSaveLeavesTheOldPackAndNothingElse) {
  save_pack(sample(), folder, Replace::no);
  Pack bad = sample();
  bad.sources.push_back({"../outside.cu", ""});
  EXPECT_THROW(save_pack(bad, folder, Replace::yes), InputError);
  EXPECT_EQ(load_pack(folder).sources.size(), 1);
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(scratch.path()), {}), 1);
}

TEST_F(PackTest, ReadsNothingOutsideItsFolder) {
  const auto outside = scratch.path() / "outside.log";
  write_file(outside, captured("clean.log"));
  for (const std::string& path : {std::string("../outside.log"), outside.string()}) {
    write_file(folder / "pack.json", R"({"format": 1, "runs": [{"log": ")" + path + "\"}]}");
    EXPECT_THAT(load_refusal(), HasSubstr("outside the pack"));
  }
  std::filesystem::create_directory_symlink(scratch.path(), folder / "runs");
  write_file(folder / "pack.json", R"({"format": 1, "runs": [{"log": "runs/outside.log"}]})");
  EXPECT_THAT(load_refusal(), HasSubstr("link"));
}

TEST_F(PackTest, DamageAndNewerFormatsGetClearMessages) {
  const std::pair<std::string_view, std::string_view> manifests[] = {
      {R"({"format": 2, "runs": 7})", "has format 2"},
      {R"({"format": 1, "runs": [)", "is damaged"},
      {R"({"format": 1, "runs": 7})", "is damaged"},
      {R"({"format": 1, "runs": []})", "no run"},
      {R"({"format": 1, "runs": [{"log": "gone.log"}]})", "\"gone.log\" is missing"},
      {"[]", "no \"format\""},
      {R"({"format": 1, "later": 1, "runs": [{"tool": "later"}]})", "(accepted)"},
  };
  for (const auto& [manifest, message] : manifests) {
    write_file(folder / "pack.json", manifest);
    EXPECT_THAT(load_refusal(), HasSubstr(std::string(message)));
  }
  const std::string deep = std::string(100'000, '[') + std::string(100'000, ']');
  write_file(folder / "pack.json", "{\"later\": " + deep + ", \"format\": 1}");
  EXPECT_THAT(load_refusal(), HasSubstr("nested too deeply"));

  save_pack(sample(), folder, Replace::yes);
  write_file(folder / "notes.toml", "\n[[fold]]\nfile = \"a.cu\"\nfirst = 9\nlast = 3\n");
  EXPECT_THAT(load_refusal(), HasSubstr("notes.toml:5"));
}

TEST_F(PackTest, ASourceThatChangedIsReported) {
  save_pack(sample(), folder, Replace::no);
  EXPECT_THAT(stale_sources(sample(), folder / "source"), IsEmpty());
  write_file(folder / "source/src/zoo.cu", "int y;\n");
  EXPECT_THAT(load_pack(folder).warnings, ElementsAre(HasSubstr("no longer matches its hash")));
  EXPECT_THAT(stale_sources(sample(), folder / "source"), ElementsAre("src/zoo.cu"));
}

TEST_F(PackTest, SourcesAreFoundByTheEndOfTheirPaths) {
  write_file(root / "a/Util.cu", "a");
  write_file(root / "b/Util.cu", "b");
  write_file(scratch.path() / "secret.cu", "secret");
  std::filesystem::create_symlink(scratch.path() / "secret.cu", root / "secret.cu");

  EXPECT_EQ(naming("/ci/work/b/Util.cu").sources.at(0).text, "b");
  EXPECT_EQ(naming("e:\\\\work\\\\a\\/util.cu").sources.at(0).name, "a/Util.cu");
  EXPECT_EQ(find_source(naming("a/Util.cu"), "b/Util.cu"), nullptr);
  EXPECT_THAT(naming("Util.cu").warnings, ElementsAre(HasSubstr("a/Util.cu or b/Util.cu")));
  EXPECT_TRUE(naming("Util.cu").sources.empty());
  EXPECT_TRUE(naming("../secret.cu").sources.empty());
  EXPECT_TRUE(naming((scratch.path() / "secret.cu").string()).sources.empty());
}

TEST(Format1, ACapturedPackStillOpens) {
  const Pack pack = load_pack(fixture("format1_pack"));
  const auto& run = primary_run(pack);
  EXPECT_EQ(run.backend, Backend::gpu);
  EXPECT_EQ(run.reported_errors, 225);
  EXPECT_EQ(run.findings.at(0).site->device_frames.at(0).line, 40);
  EXPECT_THAT(run.provenance.device, HasSubstr("NVIDIA"));
  EXPECT_THAT(run.program_output, HasSubstr("input = (40,40,40)"));
  EXPECT_EQ(pack.notes.title, "Adaptive average pooling");
  EXPECT_THAT(pack.warnings, IsEmpty());
  ASSERT_NE(origin_step(pack), nullptr);
  EXPECT_EQ(origin_step(pack)->mark, OriginKind::wrap);
  EXPECT_EQ(origin_step(pack)->where.line, 24);
}

TEST(Portable, StripsEveryAbsolutePath) {
  const std::filesystem::path roots[] = {"/home/me/my work"};
  EXPECT_EQ(strip_paths("at k in /home/me/my work/src/k.cu:4 [0x1] in /tmp/build/app\n"
                        "\"/usr/local/cuda/bin/../include/cub/a.cuh\" -I/opt/x/inc\n"
                        "</path> 3 / 4 a/b/c https://example.org/a/b\n",
                        roots),
            "at k in src/k.cu:4 [0x1] in app\n\"$include/cub/a.cuh\" -Iinc\n"
            "</path> 3 / 4 a/b/c https://example.org/a/b\n");

  auto run = read_log(captured("tail.xml"));
  make_portable(run, {});
  EXPECT_THAT(run.log, Not(HasSubstr("/home")));
  EXPECT_EQ(run.findings.at(0).site->device_frames.at(0).file, "zoo.cu");
}

TEST_F(PackTest, ASourceInUtf16IsDecoded) {
  write_file(root / "wide.cu", std::string("\xff\xfe\xf6\0;\0", 6));
  EXPECT_EQ(naming("wide.cu").sources.at(0).text, "\u00f6;");
}

}  // namespace
}  // namespace casebook::evidence
