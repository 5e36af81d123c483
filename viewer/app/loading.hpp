#pragma once

#include "viewer/state/content.hpp"
#include "workshop/learner/subject.hpp"

// Turns what the workshop holds into content. These may be slow, and any thread may call them.
namespace casebook::viewer {

Course load_course(const workshop::Catalogue& catalogue, const workshop::Workspace& workspace);

Document load_document(const workshop::Target& target, const workshop::Catalogue& catalogue,
                       const workshop::Workspace& workspace,
                       const workshop::SubjectOptions& options, std::size_t least_hints = 0);

}  // namespace casebook::viewer
