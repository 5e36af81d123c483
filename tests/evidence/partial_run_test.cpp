#include <gmock/gmock.h>

#include "evidence/logs/read_log.hpp"
#include "evidence/pages/compose.hpp"
#include "evidence/simulator_log.hpp"
#include "support/files.hpp"

namespace casebook::evidence {
namespace {

namespace lines = simulator_log;

Pack partial_pack() {
  return {.runs = {read_log(lines::start_line() + lines::partial_line("One block ran.") +
                            lines::summary_line(0))}};
}

TEST(PartialRun, IsSaidOnEveryPageOfTheViewer) {
  const Walkthrough walkthrough = make_walkthrough({.pack = partial_pack()});
  EXPECT_FALSE(walkthrough.first_error.clean);
  for (int page = 0; page < evidence_pages; ++page) {
    for (const Reader& reader :
         {Reader{.turns_pages = true}, Reader{.turns_pages = true, .presenting = true},
          Reader{.turns_pages = true, .wants_raw_log = true}}) {
      const ComposedPage composed = compose_page(walkthrough, Page(page), reader);
      const auto* const warning = composed.find<block::Warning>();
      ASSERT_NE(warning, nullptr) << page;
      EXPECT_EQ(warning->text, "Partial run. One block ran.");
    }
  }
}

TEST(PartialRun, KeepsEachReasonOnceInAPack) {
  Pack pack = partial_pack();
  mark_partial(pack.runs[0], "The build left code out.");
  const TemporaryFolder folder;
  save_pack(pack, folder.path() / "pack", Replace::no);
  EXPECT_THAT(load_pack(folder.path() / "pack").runs[0].partial,
              ::testing::ElementsAre("One block ran.", "The build left code out."));
}

TEST(PartialRun, OnlyAFaultStopsTheSimulator) {
  const auto stops = [](Kind kind, const char* title) {
    const Finding finding{.kind = kind,
                          .thread = Index3{},
                          .site = std::make_shared<const Site>(Site{.title = title})};
    return stopped_at_a_fault({.backend = Backend::cpu, .findings = {finding}});
  };
  EXPECT_TRUE(stops(Kind::use_after_free, "Invalid __global__ read of size 4 bytes"));
  EXPECT_FALSE(stops(Kind::use_after_free, "Freed while another stream uses it"));
  EXPECT_FALSE(stops(Kind::race, "Race"));
  EXPECT_FALSE(stops(Kind::barrier, "Threads of a block wait at different barriers"));
}

TEST(PartialRun, ASharedLogIsWholeOnlyIfEveryProcessFinished) {
  const std::string whole = lines::start_line() + lines::summary_line(0);
  EXPECT_TRUE(is_clean(read_log(whole + whole)));
  EXPECT_FALSE(is_clean(read_log(lines::start_line() + whole)));
}

}  // namespace
}  // namespace casebook::evidence
