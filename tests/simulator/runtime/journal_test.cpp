#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gmock/gmock.h>

#include "evidence/recording/file.hpp"
#include "evidence/recording/request.hpp"
#include "simulator/running/simulated_run.hpp"
#include "support/files.hpp"
#include "testing/paths.hpp"

namespace casebook::testing {
namespace {

namespace recording = evidence::recording;

constexpr const char* journal_program = "tests/simulator/runtime/programs/journal";

recording::Streams journal_of(const std::string& scenario) {
  const TemporaryFolder folder;
  const std::filesystem::path file = folder.path() / "recording";
  simulate(binary_dir() / journal_program, scenario, {{recording::file_variable, file.string()}});
  return recording::from_file(read_file(file)).streams;
}

int journal_line(const std::string& comment) {
  return line_holding((source_dir() / journal_program).concat(".cu"), "// " + comment);
}

/// "cudaStreamWaitEvent in 2 after 3"
std::string summary_of(const recording::Operation& operation) {
  return fmt::format(
      "{}{}{}{}", operation.name.empty() ? "host" : operation.name,
      operation.stream == recording::on_host ? "" : fmt::format(" in {}", operation.stream),
      operation.waits_for.empty() ? "" : " after ", fmt::join(operation.waits_for, " "));
}

std::vector<std::string> summaries_of(const recording::Streams& streams) {
  std::vector<std::string> summaries;
  summaries.reserve(streams.operations.size());
  for (const recording::Operation& operation : streams.operations)
    summaries.push_back(summary_of(operation));
  return summaries;
}

TEST(Journal, HasEachOperationWithItsLineAndItsEdges) {
  const recording::Streams streams = journal_of("ordered");
  ASSERT_THAT(summaries_of(streams),
              ::testing::ElementsAre("cudaMalloc", "cudaMemset in 0", "put in 1 after 1",
                                     "cudaEventRecord in 1", "put in 1",
                                     "cudaStreamWaitEvent in 2 after 3", "cudaMemcpyAsync in 2",
                                     "cudaMemcpyAsync after 1 3 6", "cudaFree after 4"));
  EXPECT_EQ(streams.operations[2].issued_at.number, journal_line("the ordered put"));
  EXPECT_EQ(streams.operations[4].subject, 1U);
  EXPECT_EQ(streams.operations[6].kind, recording::Operation::Kind::copy_to_host);
  EXPECT_EQ(streams.operations[8].kind, recording::Operation::Kind::free);
  EXPECT_TRUE(streams.missing_edges.empty());
}

TEST(Journal, PutsTheHostsAccessWhereItWasMadeAndNotWhereItWasFound) {
  const recording::Streams streams = journal_of("host_too_soon");
  ASSERT_THAT(summaries_of(streams),
              ::testing::ElementsAre(::testing::_, "put in 1", "host", "cudaStreamSynchronize",
                                     "cudaFreeHost after 1"));
  ASSERT_EQ(streams.missing_edges.size(), 1U);
  EXPECT_EQ(streams.missing_edges[0].first.operation, 1U);
  EXPECT_EQ(streams.missing_edges[0].second.operation, 2U);
  EXPECT_EQ(streams.operations[2].issued_at.number, journal_line("the early write"));
}

TEST(Journal, AFreeLacksAnEdgeFromItsUse) {
  const recording::Streams streams = journal_of("freed_too_soon");
  ASSERT_EQ(streams.missing_edges.size(), 1U);
  EXPECT_EQ(summary_of(streams.operations.at(streams.missing_edges[0].first.operation)),
            "put in 2");
  EXPECT_EQ(summary_of(streams.operations.at(streams.missing_edges[0].second.operation)),
            "cudaFreeAsync in 1");
}

TEST(Journal, OfALongRunKeepsTheRaceAndCountsTheRest) {
  const recording::Streams streams = journal_of("race_in_a_long_run");
  EXPECT_LT(streams.operations.size(), 1000U);
  std::uint64_t issued = 0;
  for (const recording::Operation& operation : streams.operations)
    issued += 1 + operation.left_out_before;
  EXPECT_EQ(issued, 100'000U);
  ASSERT_EQ(streams.missing_edges.size(), 1U);
  const recording::MissingEdge& edge = streams.missing_edges[0];
  EXPECT_EQ(streams.operations.at(edge.first.operation).name, "put");
  EXPECT_EQ(streams.operations.at(edge.second.operation).name, "fetch");
  EXPECT_EQ(edge.allocated_at.number, journal_line("the cells"));
}

}  // namespace
}  // namespace casebook::testing
