#include "evidence/render/sarif.hpp"

#include <nlohmann/json.hpp>
#include <set>

#include "evidence/pack/source_paths.hpp"
#include "evidence/samples.hpp"

namespace casebook::evidence {
namespace {

nlohmann::json sarif_of(const Subject& subject) {
  return nlohmann::json::parse(render_sarif(subject));
}

/// What GitHub's code scanning asks of a file.
void expect_accepted(const nlohmann::json& sarif) {
  const auto expect_physical = [](const nlohmann::json& location) {
    const nlohmann::json& physical = location.at("physicalLocation");
    EXPECT_NE(physical.at("artifactLocation").at("uri"), "");
    EXPECT_GE(physical.at("region").at("startLine"), 1);
  };
  const nlohmann::json none = nlohmann::json::array();
  std::set<std::string> categories;
  for (const nlohmann::json& run : sarif.at("runs")) {
    const std::string id = run.at("automationDetails").at("id");
    EXPECT_TRUE(categories.insert(id.substr(0, id.rfind('/'))).second) << id;
    std::set<std::string> prints;
    for (const nlohmann::json& result : run.at("results")) {
      expect_physical(result.at("locations").at(0));
      for (const auto& related : result.value("relatedLocations", none)) expect_physical(related);
      for (const auto& flow : result.value("codeFlows", none)) {
        for (const auto& step : flow.at("threadFlows").at(0).at("locations")) {
          expect_physical(step.at("location"));
        }
      }
      const std::string print = result.at("partialFingerprints").at("primaryLocationLineHash");
      EXPECT_TRUE(prints.insert(print).second);
    }
  }
}

TEST(Sarif, EachLogAndEachCaseIsFitForCodeScanning) {
  std::vector<std::filesystem::path> targets;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(fixture("logs"))) {
    if (entry.path().extension() == ".log") targets.push_back(entry.path());
  }
  for (const char* name :
       {"case13_sparse_to_dense", "case17_attention_merge", "case19_optical_flow"}) {
    targets.push_back(testing::source_dir() / "cases" / name / "evidence");
  }
  for (const std::filesystem::path& target : targets) {
    SCOPED_TRACE(target);
    expect_accepted(sarif_of({.pack = open_pack_or_log(target)}));
  }
}

TEST(Sarif, AFollowOnErrorWithNoLineStandsAtItsCause) {
  const nlohmann::json results = sarif_of(subject_of(captured("tail.log")))["runs"][0]["results"];
  EXPECT_EQ(results.at(1)["locations"], results.at(0)["locations"]);
}

TEST(Sarif, ACleanRunKeepsTheCategoryWhoseAlertsItCloses) {
  const auto id = [](const char* log) {
    return sarif_of(subject_of(captured(log)))["runs"][0]["automationDetails"]["id"];
  };
  EXPECT_EQ(id("clean.log"), id("tail.log"));
  Subject subject = subject_of(captured("tail.log"));
  subject.pack.runs.push_back(read_log(captured("clean.log")));
  subject.pack.runs[1].tool = Tool::racecheck;
  subject.pack.name = "nightly";
  const nlohmann::json second = sarif_of(subject)["runs"].at(1);
  EXPECT_EQ(second["automationDetails"]["id"], "casebook/nightly/gpu-racecheck/");
  EXPECT_TRUE(second["results"].empty());
}

TEST(Sarif, AFingerprintLastsUntilItsLineOfCodeChanges) {
  const auto print = [](const std::string& place, const std::string& address, const char* source) {
    Subject subject = subject_of(marked({"Invalid __global__ read of size 4 bytes", "  at " + place,
                                         "  Access to " + address + " is out of bounds"}));
    subject.pack.sources.push_back({"k.cu", source});
    return sarif_of(subject)["runs"][0]["results"][0].at("partialFingerprints");
  };
  const nlohmann::json first = print("k(int*)+0x10 in /a/k.cu:1", "0x700", "x = p[i];\n");
  EXPECT_EQ(print("k(int*)+0x90 in /b/k.cu:2", "0x900", "\n  x=p[i];\n"), first);
  EXPECT_NE(print("k(int*)+0x10 in /a/k.cu:1", "0x700", "x = q[i];\n"), first);
  EXPECT_NE(print("other(int*)+0x10 in /a/k.cu:1", "0x700", "x = p[i];\n"), first);
}

TEST(Sarif, ASourceGoesByItsPathUnderTheRoot) {
  const TemporaryFolder root;
  write_file(root.path() / "src/gpu/zoo.cu", "new");
  write_file(root.path() / "attic/zoo.cu", "old");
  Subject subject = subject_of(captured("tail.log"));
  subject.pack.sources.push_back({"zoo.cu", "new"});
  EXPECT_THAT(render_sarif(subject, paths_under(subject.pack, root.path())),
              HasSubstr(R"("uri": "src/gpu/zoo.cu")"));
}

}  // namespace
}  // namespace casebook::evidence
