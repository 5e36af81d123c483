#include "evidence/pages/composer.hpp"
#include "evidence/walkthrough/run_choices.hpp"

namespace casebook::evidence {

void add_run_picker(Composer& out) {
  const RunChoices& choices = out.walkthrough.choices;
  block::Choices picker;
  for (const RunChoices::Choice& run : choices.runs) {
    picker.offers.push_back({.label = run.label,
                             .deed = Offer::Deed::show_run,
                             .primary = run.is_shown,
                             .number = static_cast<int>(run.index)});
  }
  if (out.reader.turns_pages && !picker.offers.empty()) out.add(std::move(picker));
  if (!choices.silence.empty()) out.add(block::Paragraph{choices.silence, Tone::quiet});
}

void compose_tool_question(Composer& out) {
  const ErrorPage& found = out.walkthrough.first_error;
  out.title(Tone::caution, "Which Tool Would You Run?");
  add_run_picker(out);
  out.add(block::Paragraph{
      std::string("The program ran with no tool, and this is all that it showed. Each tool sees "
                  "one kind of mistake: pick one to read its log") +
          (out.reader.turns_pages ? "." : ", with `--tool`."),
      Tone::quiet});
  out.section<block::Listing>("Program output", found.program_output);
  std::vector<Card> tools;
  for (const Tool tool : tools_to_pick) {
    if (tool != Tool::none) tools.push_back({tool_label(tool), std::string(what_it_sees(tool))});
  }
  out.section<block::Facts>("What each tool sees", std::move(tools));
}

}  // namespace casebook::evidence
