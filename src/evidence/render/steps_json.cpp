#include "evidence/render/steps_json.hpp"

#include "evidence/inspect/memory.hpp"
#include "evidence/inspect/notices.hpp"
#include "evidence/inspect/variables.hpp"
#include "evidence/json_fields.hpp"
#include "evidence/names.hpp"

namespace casebook::evidence {
namespace {

Json step_json(const inspect::Debugger& debugger, std::size_t step) {
  const inspect::Playback& playback = debugger.playback();
  const inspect::Line line = debugger.path().line(step);
  Json json{{"file", line.file != inspect::none ? playback.files[line.file].name : ""},
            {"line", line.number},
            {"function", function_of(playback, {debugger.path().call(step)})},
            {"values", Json::object()}};
  for (const inspect::Change& change : changes_of(debugger.path(), step)) {
    json["values"][change.name] = change.value.text;
  }
  for (const inspect::Touch& touch : touches_of(debugger.path(), step)) {
    json["accesses"].push_back(
        {{"access", name_of(touch.access)}, {"place", touch.place}, {"value", touch.value.text}});
  }
  if (const std::string fault = debugger.fault_at(step); !fault.empty()) json["fault"] = fault;
  return json;
}

}  // namespace

void write_no_steps_json(std::ostream& out) {
  out << R"({"kernel":null,"block":null,"thread":null,"complete":true,"steps":[]})" << '\n';
}

void write_story_json(std::ostream& out, const inspect::Story& story) {
  Json steps = Json::array();
  for (const TraceStep& step : story.steps) {
    steps.push_back({{"file", step.where.file},
                     {"line", step.where.line},
                     {"text", step.text},
                     {"mark", step.mark ? Json(name_of(*step.mark)) : Json()}});
  }
  out << dump_json({{"title", story.title}, {"trace", steps}}, 2) << '\n';
}

void write_steps_json(std::ostream& out, const inspect::Debugger& debugger) {
  const inspect::Playback& playback = debugger.playback();
  const inspect::Recording& recording = playback.recording;
  const Json head{{"kernel", printable_line(playback.launch().kernel)},
                  {"launch", recording.launch + 1},
                  {"block", recording.block},
                  {"thread", playback.index_of(debugger.path().thread())},
                  {"complete", recording.is_complete && recording.window.count == 1},
                  {"window", recording.window.index + 1},
                  {"windows", recording.window.count},
                  {"notices", inspect::notices_of(recording)}};
  std::string text = head.dump();
  text.pop_back();
  out << text << ",\"steps\":[";
  for (std::size_t step = 0; step < debugger.path().size(); ++step) {
    out << (step > 0 ? ",\n" : "\n") << step_json(debugger, step).dump();
  }
  out << "\n]}\n";
}

}  // namespace casebook::evidence
