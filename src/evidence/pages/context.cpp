#include "evidence/pages/composer.hpp"

namespace casebook::evidence {

void compose_context(Composer& out) {
  const std::optional<Learner>& learner = out.reader.learner;
  if (learner && learner->trial != nullptr) return compose_trial(out, *learner, *learner->trial);
  const ContextPage& context = out.walkthrough.context;
  out.title(Tone::lively, "What the Program Was Doing",
            context.host_frame ? context.host_frame->place : Place{});
  out.section<block::Listing>("What the kernel computes", context.picture,
                              block::Listing::Look::picture);
  if (learner && !out.reader.presenting) add_trial_form(out, *learner);
  out.section<block::Cards>("Parameters that the program printed", context.parameters);
  out.section<block::Cards>("Launch shape", context.launch);
  if (context.host_frame) out.add(Stack{"Host frame", {*context.host_frame}});
  out.source({context.marks});
  out.section<block::Bullets>("Not in this evidence", context.absent, Tone::quiet);
}

}  // namespace casebook::evidence
