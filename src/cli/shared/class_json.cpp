#include "cli/shared/class_json.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "workshop/course/case.hpp"

namespace casebook::cli {
namespace {

using Json = nlohmann::ordered_json;

std::string json_line(const Json& document, int indent) {
  return document.dump(indent, ' ', true, Json::error_handler_t::replace) + '\n';
}

Json text_or_null(const std::string& text) { return text.empty() ? Json() : Json(text); }

Json diagnosis_json(const evidence::CauseClaim& claim) {
  return {{"file", claim.file.empty() ? workshop::broken_file_name : claim.file},
          {"line", claim.line},
          {"because", claim.because},
          {"result", claim.role ? Json(name_of(*claim.role)) : Json()}};
}

Json room_learner_json(const evidence::RoomLearner& learner) {
  return {{"name", learner.name},
          {"case", text_or_null(learner.case_name)},
          {"state", name_of(learner.standing)},
          {"why_stuck", text_or_null(learner.why_stuck)},
          {"minutes", learner.minutes},
          {"attempts", learner.attempts},
          {"hints", learner.hints},
          {"verdict", learner.verdict ? Json(name_of(*learner.verdict)) : Json()},
          {"reason", learner.reason},
          {"problem", learner.problem},
          {"untouched", learner.is_untouched},
          {"tempting_fix", text_or_null(learner.tempting_fix)},
          {"diagnosis", learner.claim ? diagnosis_json(*learner.claim) : Json()},
          {"read_solution_first", learner.has_read_solution},
          {"solved", learner.solved},
          {"folder", learner.folder}};
}

Json tally_json(const evidence::CaseTally& tally) {
  Json blamed = Json::array();
  for (const evidence::BlamedLine& line : tally.blamed) {
    blamed.push_back({{"file", line.file},
                      {"line", line.line},
                      {"code", line.code},
                      {"result", line.role ? Json(name_of(*line.role)) : Json()},
                      {"learners", line.learners}});
  }
  Json tried = Json::array();
  for (const evidence::TriedFix& fix : tally.tried) {
    tried.push_back({{"name", fix.name}, {"title", fix.title}, {"learners", fix.learners}});
  }
  return {{"name", tally.name},     {"title", tally.title},   {"started", tally.started},
          {"solved", tally.solved}, {"blamed_lines", blamed}, {"tempting_fixes", tried}};
}

}  // namespace

void print_membership_json(const std::optional<workshop::Entry>& entry) {
  fmt::print(
      "{}",
      json_line({{"joined", entry.has_value()},
                 {"class", entry ? Json(entry->class_folder.string()) : Json()},
                 {"name", entry ? Json(entry->name) : Json()},
                 {"folder", entry ? Json(entry->folder().string()) : Json()},
                 {"shared", entry ? Json::array({"journal", "progress", "files"}) : Json::array()}},
                2));
}

void print_hand_in_json(const std::filesystem::path& zip, const workshop::HandedIn& handed) {
  fmt::print(
      "{}",
      json_line({{"file", zip.string()}, {"cases", handed.cases}, {"files", handed.files}}, 2));
}

std::string room_as_json(const evidence::Room& room) {
  Json document{{"learners", Json::array()},
                {"cases", Json::array()},
                {"unreadable", Json::array()},
                {"warnings", room.warnings}};
  for (const evidence::RoomLearner& learner : room.learners) {
    document["learners"].push_back(room_learner_json(learner));
  }
  for (const evidence::CaseTally& tally : room.cases)
    document["cases"].push_back(tally_json(tally));
  for (const evidence::UnreadableEntry& entry : room.unreadable) {
    document["unreadable"].push_back({{"name", entry.name}, {"reason", entry.reason}});
  }
  return json_line(document, -1);
}

}  // namespace casebook::cli
