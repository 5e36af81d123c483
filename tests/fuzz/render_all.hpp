#pragma once

#include <cstdlib>
#include <sstream>

#include "evidence/render/exports.hpp"
#include "evidence/render/json.hpp"
#include "evidence/render/terminal.hpp"
#include "support/text.hpp"

/// Draws whatever was read in every medium, and stops if the input's text escaped from being text.
inline void render_all(const casebook::evidence::Subject& subject) {
  using namespace casebook::evidence;
  const Walkthrough walkthrough = make_walkthrough(subject);
  const Booklet booklet = compose_booklet(walkthrough);
  const std::string terminal = render_terminal(booklet, {});
  if (casebook::printable(terminal) != terminal) std::abort();
  const Booklet report = compose_report(walkthrough);
  if (casebook::contains(render_html(report), "<script")) std::abort();
  render_markdown(report);
  render_sarif(subject);
  std::ostringstream json;
  write_json(json, subject.pack);
}
