#pragma once

#include "viewer/state/navigation.hpp"

// Naming the cause: the learner points at a line of the shipped kernel, may type why, and gets an
// answer.
namespace casebook::viewer {

/// Whether that file of the source pane is one of the shipped kernel, on a page that keeps its
/// secret.
bool can_name_cause(const Navigation& navigation, const Content& content, std::size_t file);

/// The reason that is being typed, whose request has the line. Else null.
const Typing* claim_in_progress(const Navigation& navigation);

/// The line that is being named or was just answered; else 0.
int named_line(const Navigation& navigation, const Content& content);

/// The file that has that line, among the document's.
std::size_t named_source(const Navigation& navigation, const Content& content);

/// Returns whether the request was for this.
bool navigate_naming(Navigation& navigation, const Content& content, const Request& request);

}  // namespace casebook::viewer
