#include "viewer/state/keys.hpp"

#include "evidence/pack/notes_edit.hpp"
#include "support/text.hpp"

namespace casebook::viewer {
namespace {

std::vector<KeyGroup> make_key_table() {
  using enum Action;
  using Part = evidence::NotesEdit::Kind;
  const auto writes = [](std::string_view key, Part kind) {
    return Binding{key, Action::write, static_cast<int>(kind)};
  };
  return {
      {"Pages",
       {{"Go to a page",
         {{"1", show_page, 0},
          {"2", show_page, 1},
          {"3", show_page, 2},
          {"4", show_page, 3},
          {"5", show_page, 4}}},
        {"Previous, next page", {{"Left", previous_page}, {"Right", next_page}}},
        {"Previous, next error or step", {{"Up", previous_item}, {"Down", next_item}}},
        {"Back, on through everything",
         {{"PgUp", backward}, {"PgDn", forward}},
         {{"Space", forward}}},
        {"Scroll the page",
         {{"k", scroll_page, -3}, {"j", scroll_page, 3}},
         {{"Home", scroll_page, -100000}, {"End", scroll_page, 100000}}},
        {"Raw log", {{"o", toggle_raw_log}}},
        {"The run under the next tool", {{"w", next_run}}},
        {"Reference fix or yours", {{"v", toggle_version}}},
        {"Copy the evidence", {{"Ctrl+C", copy}}}}},
      {"Source",
       {{"Scroll", {{"Shift+Up", scroll_source, -3}, {"Shift+Down", scroll_source, 3}}},
        {"Open or close the folds", {{"f", toggle_folds}}},
        {"Next file", {{"n", next_source}}},
        {"Move the split", {{"<", move_split, -4}, {">", move_split, 4}}}}},
      {"Inspect",
       {{"Go to Inspect", {{"i", show_page, 6}}, {{"7", show_page, 6}}},
        {"Step over, back and on", {{"Up", previous_item}, {"Down", next_item}}},
        {"Step into", {{"PgUp", backward}, {"PgDn", forward}}},
        {"Step out", {{"Shift+PgUp", step_out, -1}, {"Shift+PgDn", step_out, 1}}},
        {"Choose a line", {{"Shift+Up", scroll_source, -3}, {"Shift+Down", scroll_source, 3}}},
        {"Run back, on to it", {{"y", run_to_line, -1}, {"g", run_to_line, 1}}},
        {"Thread", {{"Shift+Left", step_thread, -1}, {"Shift+Right", step_thread, 1}}},
        {"Next panel", {{"m", next_panel}}},
        {"Shipped kernel or yours", {{"v", toggle_version}}},
        {"Type a command", {{":", type_command}}}}},
      {"Exercise",
       {{"List of cases", {{"l", toggle_cases}}},
        {"Lessons and the cheat sheet", {{"u", show_lesson}}},
        {"Previous, next case", {{"[", step_case, -1}, {"]", step_case, 1}}},
        {"Start", {{"s", start}}},
        {"Open in your editor", {{"e", edit}}},
        {"Name the cause", {{"d", point_at_cause}}},
        {"Hint", {{"h", hint}}},
        {"Run the failure", {{"x", run_trial}}},
        {"Check", {{"c", check}}},
        {"Your attempt", {{"a", show_page, 5}}, {{"6", show_page, 5}}},
        {"Reveal the answer", {{"r", reveal}}}}},
      {"A pack's notes",
       {{"Pick a line", {{"d", point_at_cause}}},
        {"Add a note, a step or a pin",
         {writes("Ctrl+N", Part::note), writes("Ctrl+A", Part::add_step)}},
        {"Title, headline", {writes("Ctrl+T", Part::title), writes("Ctrl+L", Part::headline)}},
        {"Explanation", {writes("Ctrl+E", Part::explanation)}},
        {"Reword the step, hide it",
         {writes("Ctrl+R", Part::reword_step), writes("Ctrl+H", Part::hide_step)}},
        {"Move it earlier, later",
         {writes("Ctrl+K", Part::move_earlier), writes("Ctrl+J", Part::move_later)}},
        {"It is the origin", {writes("Ctrl+O", Part::toggle_origin)}},
        {"Save", {{"Ctrl+S", save_draft}}}}},
      {"Window",
       {{"Next button or value, press it",
         {{"Tab", move_focus, 1}, {"Enter", activate}},
         {{"Shift+Tab", move_focus, -1}}},
        {"Zoom out, in, reset",
         {{"-", zoom, -1}, {"+", zoom, 1}, {"0", zoom, 0}},
         {{"=", zoom, 1},
          {"Ctrl+-", zoom, -1},
          {"Ctrl++", zoom, 1},
          {"Ctrl+=", zoom, 1},
          {"Ctrl+0", zoom, 0}}},
        {"Light or dark", {{"t", toggle_theme}}},
        {"Present",
         {{"F5", toggle_presenting}},
         {{"p", toggle_presenting}, {"F11", toggle_presenting}, {"Shift+F5", toggle_presenting}}},
        {"Blank while presenting", {{"b", toggle_blank}}, {{".", toggle_blank}}},
        {"This list", {{"?", toggle_help}}, {{"F1", toggle_help}}},
        {"Close, quit", {{"Esc", dismiss}, {"Ctrl+Q", quit}}}}},
  };
}

const std::vector<KeyGroup> key_groups = make_key_table();

template <typename Predicate>
const Binding* find_binding(Predicate matches) {
  for (const KeyGroup& group : key_groups) {
    for (const KeyRow& row : group.rows) {
      for (const auto* bindings : {&row.listed, &row.synonyms}) {
        for (const Binding& binding : *bindings) {
          if (matches(binding)) return &binding;
        }
      }
    }
  }
  return nullptr;
}

}  // namespace

std::span<const KeyGroup> key_table() { return key_groups; }

std::optional<Request> request_for_key(std::string_view key) {
  const std::string name = key.size() == 1 ? lower_case(key) : std::string(key);
  const Binding* found = find_binding([&](const Binding& binding) { return binding.key == name; });
  if (found == nullptr) return std::nullopt;
  return Request{found->action, found->number};
}

std::string_view key_for(const Request& request) {
  const Binding* found = find_binding([&](const Binding& binding) {
    return binding.action == request.action && binding.number == request.number &&
           request.text.empty();
  });
  return found != nullptr ? found->key : std::string_view{};
}

}  // namespace casebook::viewer
