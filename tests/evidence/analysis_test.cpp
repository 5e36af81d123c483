#include "evidence/diagnosis.hpp"
#include "evidence/function_name.hpp"
#include "evidence/grouping.hpp"
#include "evidence/samples.hpp"

namespace casebook::evidence {
namespace {

TEST(FunctionName, IsShortenedToFitALine) {
  const std::pair<std::string_view, std::string_view> names[] = {
      {"void adaptive_average_pool<float>(const T1 *, T1 *, int)", "adaptive_average_pool<float>"},
      {"[clone tail(float *, int)] put(float *, int, float)", "put"},
      {"<unnamed>::scale(<unnamed>::Grid<float>)", "scale"},
      {"void (anonymous namespace)::k<4>(int) [clone .part.0]", "k<4>"},
      {"unsigned int *ns::find(int)", "ns::find"},
      {"Proxy<int>::operator=(int) const", "Proxy<int>::operator="},
      {"Zip::operator [](long)", "Zip::operator[]"},
      {"bool operator<(A, A)", "operator<"},
      {"operators::apply(int)", "operators::apply"},
      {"run(int)::[lambda(int) (instance 1)]::operator ()(int) const", "run::lambda::operator()"},
      {"void a::b::c::D<int, long, a::very::long_name>::f<1>(int)", "a::D<...>::f<1>"},
      {"_Z4copyPKfPf", "copy"},
      {"<module>", "<module>"},
      {"operator", "operator"},
  };
  for (const auto& [whole, shortened] : names) EXPECT_EQ(short_name(whole), shortened);
}

std::vector<std::pair<std::size_t, bool>> group_sizes(const std::string& log) {
  std::vector<std::pair<std::size_t, bool>> sizes;
  for (const Group& group : group_findings(read_log(log).findings)) {
    sizes.emplace_back(group.members.size(), group.follow_on);
  }
  return sizes;
}

TEST(Grouping, SetsFollowOnErrorsApart) {
  using ::testing::Pair;
  EXPECT_THAT(group_sizes(captured("misaligned.log")), ElementsAre(Pair(2, false), Pair(3, true)));
  EXPECT_THAT(group_sizes(captured("grid.log")), ElementsAre(Pair(1, false), Pair(1, true)));
  EXPECT_THAT(group_sizes(captured("leak.log")), ElementsAre(Pair(1, false)));
  EXPECT_THAT(group_sizes(captured("tail.log") + captured("leak.log") + captured("before.log")),
              ElementsAre(Pair(1, false), Pair(1, false), Pair(6, true), Pair(1, true)));
  // With no fault before it, the first sticky error is all the evidence there is.
  const std::string_view sticky = "Program hit cudaErrorLaunchFailure (error 719)";
  EXPECT_THAT(group_sizes(marked({sticky, sticky})), ElementsAre(Pair(1, false), Pair(1, true)));
}

using SuggestedPattern = Suggestion::Pattern;

std::vector<SuggestedPattern> patterns(const Finding& finding,
                                       const std::optional<LaunchShape>& launch = {}) {
  const Finding* const group[] = {&finding};
  std::vector<SuggestedPattern> found;
  for (const Suggestion& suggestion : diagnose(group, launch)) found.push_back(suggestion.pattern);
  return found;
}

std::vector<SuggestedPattern> patterns(const std::string& name) {
  return patterns(read_log(captured(name)).findings.at(0));
}

Finding access_at(std::int64_t offset, std::uint64_t size, std::uint64_t allocation) {
  constexpr std::uint64_t base = 0x7f0000000000;
  NearestAllocation nearest{.base = base, .size = allocation};
  if (offset < 0) {
    nearest = {Relation::before, -offset, base, allocation};
  } else if (static_cast<std::uint64_t>(offset) >= allocation) {
    nearest = {Relation::after, offset - allocation + 1, base, allocation};
  }
  return {.kind = Kind::out_of_bounds, .size = size, .address = base + offset, .nearest = nearest};
}

TEST(Diagnosis, ReadsRealLogs) {
  using enum Suggestion::Pattern;
  EXPECT_THAT(patterns("plane_first_records.log"), ElementsAre(index_wrapped));
  EXPECT_THAT(patterns("replicate_border.log"), ElementsAre(index_at_int_min));
  EXPECT_THAT(patterns("tail.log"), ElementsAre(just_past_end, last_block));
  EXPECT_THAT(patterns("before.log"), ElementsAre(just_before_start));
  EXPECT_THAT(patterns("null.log"), ElementsAre(near_null));
  EXPECT_THAT(patterns("misaligned.log"), ElementsAre(misaligned));
  EXPECT_THAT(patterns("cub_first_record.log"), IsEmpty());
  EXPECT_THAT(patterns("race_hazard.log"), IsEmpty());
}

TEST(Diagnosis, SaysNothingWhereNothingFits) {
  using enum Suggestion::Pattern;
  constexpr std::int64_t gib = std::int64_t{1} << 30;
  EXPECT_THAT(patterns(access_at(16 * gib - 4, 4, 4000)), ElementsAre(negative_as_unsigned));
  EXPECT_THAT(patterns(access_at(2048, 8, 2055)), ElementsAre(straddles_end));
  EXPECT_THAT(patterns(access_at(-64, 4, 20 * gib)), IsEmpty());
  EXPECT_THAT(patterns(access_at(-7 * gib, 4, gib)), IsEmpty());

  EXPECT_THAT(patterns(access_at(std::int64_t{1} << 62, 4, 512)), ElementsAre(no_address));

  Finding far = access_at(9000, 4, 4000);
  far.block = Index3{3, 0, 0};
  EXPECT_THAT(patterns(far, LaunchShape{{4, 1, 1}, {32, 1, 1}}), ElementsAre(last_block));
  EXPECT_THAT(patterns(far, LaunchShape{{9, 1, 1}, {32, 1, 1}}), IsEmpty());
}

}  // namespace
}  // namespace casebook::evidence
