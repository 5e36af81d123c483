#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "support/error.hpp"
#include "support/files.hpp"
#include "workshop/compile/program.hpp"

namespace casebook::workshop {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

Recipe recipe_of(const Arguments& flags) {
  Recipe recipe;
  add_nvcc_flags(recipe, flags);
  return recipe;
}

TEST(NvccFlags, EverySpellingGivesTheSameRecipe) {
  const Recipe expected{.include_folders = {"inc"},
                        .definitions = {"N=4"},
                        .architectures = {"compute_80"},
                        .is_relocatable = true,
                        .flags = {"-std=c++20", "-O3"}};
  for (const Arguments& flags : std::vector<Arguments>{
           {"-Iinc", "-DN=4", "-arch=compute_80", "-rdc=true", "-std=c++20", "-O3"},
           {"-I", "inc", "-D", "N=4", "-arch", "compute_80", "-code", "sm_80,compute_80", "-rdc",
            "-std", "c++20", "-O", "3", "-lineinfo"},
           {"--include-path=inc", "--define-macro", "N=4", "-gencode",
            "arch=compute_80,code=[sm_80,compute_80]", "-rdc", "true", "--std=c++20",
            "--optimize=3", "-cudart", "static"},
           {"-I inc", "-DN=4", "--generate-code=arch=compute_80,code=\"sm_80\"", "--rdc",
            "-std=c++20", "-O3"}}) {
    EXPECT_EQ(recipe_of(flags), expected) << flags[0];
  }
}

TEST(NvccFlags, WhatCannotBeHonouredIsNamed) {
  for (const Arguments& flags : std::vector<Arguments>{{"-gencode=sm_80"},
                                                       {"-gencode=arch=compute_80,code=lto_80"},
                                                       {"-code=sm_80"},
                                                       {"-dc"},
                                                       {"-rdc=yes"},
                                                       {"-I"}}) {
    EXPECT_THAT([&] { recipe_of(flags); }, ThrowsMessage<InputError>(HasSubstr(flags[0])));
  }
}

TEST(NvccFlags, AreTakenFromAmongACommandsOwnWords) {
  Arguments words = {"a.cu", "-arch", "sm_80", "-o", "-G", "-rdc", "b.cu", "--arch=sm_80", "-lm"};
  EXPECT_THAT(take_nvcc_flags(words, {"-o"}), ElementsAre("-arch", "sm_80", "-rdc", "-lm"));
  EXPECT_THAT(words, ElementsAre("a.cu", "-o", "-G", "b.cu", "--arch=sm_80"));
}

TEST(Recipe, NamesItsSourcesFromTheFolderThatHoldsThemAll) {
  const TemporaryFolder folder;
  Recipe recipe{.folder = folder.path(),
                .sources = {"p/a b.cu", "p/a_b.cu", "p/beside/x.cc", "p/my dir/x.c"}};
  for (const auto& source : recipe.sources) write_file(folder.path() / source, "");
  Arguments names;
  for (const Source& source : sources_of(recipe)) append(names, {source.name});
  EXPECT_THAT(names, ElementsAre("a_b.cu", "a_b_.cu", "beside_/x.cpp", "my_dir/x.c"));
}

class Targets : public ::testing::Test {
 protected:
  Targets() {
    write_file(toolchain_.nvcc, "#!/bin/sh\nprintf 'compute_%s\\n' 75 80 86 90 100\n");
    std::filesystem::permissions(toolchain_.nvcc, std::filesystem::perms::owner_all);
  }

  Arguments flags(const std::vector<std::string>& asked, const Processor& processor) const {
    return choose_target(asked, processor, toolchain_).flags();
  }

  TemporaryFolder folder_;
  Toolchain toolchain_{.nvcc = folder_.path() / "nvcc"};
  Processor simulator_{"simulator", 80};
  Processor h100_{"H100", 90, false};
};

TEST_F(Targets, ByDefaultItIsTheProcessorsOwn) {
  EXPECT_THAT(flags({}, simulator_), ElementsAre("-arch=compute_80", "-code=compute_80"));
  EXPECT_THAT(flags({"native"}, h100_), ElementsAre("-arch=compute_90", "-code=sm_90"));
  EXPECT_THAT(flags({}, {"newer than nvcc", 120, false, false}),
              ElementsAre("-arch=compute_100", "-code=compute_100"));
}

TEST_F(Targets, OfSeveralItIsTheNewestThatRuns) {
  const std::vector<std::string> asked = {"sm_100", "7.5", "compute_86"};
  EXPECT_THAT(flags(asked, h100_), ElementsAre("-arch=compute_86", "-code=sm_90"));
  EXPECT_THAT(flags(asked, simulator_), ElementsAre("-arch=compute_75", "-code=compute_75"));
  EXPECT_TRUE(choose_target(asked, simulator_, toolchain_).stands_for_newer);
  EXPECT_FALSE(choose_target({"sm_75"}, simulator_, toolchain_).stands_for_newer);
}

TEST_F(Targets, OnlyTheSimulatorTriesANewerOne) {
  EXPECT_THAT(flags({"sm_90a"}, simulator_), ElementsAre("-arch=compute_90a", "-code=compute_90a"));
  EXPECT_THAT(flags({"sm_90a"}, h100_), ElementsAre("-arch=compute_90a", "-code=sm_90a"));
  EXPECT_THAT(
      [&] { flags({"sm_100"}, h100_); },
      ThrowsMessage<InputError>(HasSubstr("H100 is sm_90, and cannot run code for sm_100")));
}

}  // namespace
}  // namespace casebook::workshop
