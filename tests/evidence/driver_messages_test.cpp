// The extended API errors of Compute Sanitizer 2026.1.
#include <gtest/gtest.h>

#include "evidence/grouping.hpp"
#include "evidence/logs/read_log.hpp"
#include "testing/paths.hpp"

namespace casebook::evidence {
namespace {

Run extended_log(const std::string& name) {
  return read_log_file(testing::source_dir() / "tests/evidence/fixtures/logs/captured" /
                       ("extended_" + name + ".log"));
}

TEST(DriverMessages, AStickyErrorFollowsFromTheFault) {
  const evidence::Run run = extended_log("sticky");
  ASSERT_EQ(run.findings.size(), 4U);
  const std::vector<Group> groups = group_findings(run.findings, {});
  ASSERT_EQ(groups.size(), 2U);
  EXPECT_EQ(groups[0].members, std::vector<std::size_t>{0});
  EXPECT_TRUE(groups[1].follow_on);
}

TEST(DriverMessages, OneIsTheSameFaultAsItsCall) {
  const evidence::Run run = extended_log("launch");
  ASSERT_EQ(run.findings.size(), 2U);
  EXPECT_EQ(run.findings[0].site->api_error, run.findings[1].site->api_error);
  EXPECT_EQ(group_findings(run.findings, {}).size(), 1U);
}

TEST(DriverMessages, AWarningIsARecordAndALoneStickyErrorStillFollows) {
  const evidence::Run run = read_log(
      "========= CUDA API Warning: Selective device code recompilation in progress.\n"
      "========= Invalid __global__ read of size 4 bytes\n"
      "========= CUDA API Error: Sticky error detected\n");
  ASSERT_EQ(run.findings.size(), 3U);
  EXPECT_EQ(run.findings[0].kind, Kind::api_error);
  const std::vector<Group> groups = group_findings(run.findings, {});
  ASSERT_EQ(groups.size(), 3U);
  EXPECT_FALSE(groups[1].follow_on);
  EXPECT_TRUE(groups[2].follow_on);
}

}  // namespace
}  // namespace casebook::evidence
