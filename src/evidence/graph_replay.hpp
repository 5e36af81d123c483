#pragma once

#include "evidence/finding.hpp"

// Work of a graph has two places on the host: where it was put in the graph, and where the graph
// was launched. Its host frames hold both, in that order, on either side of a seam.
namespace casebook::evidence {

Frame replay_seam();

/// The frames before the seam; all of them if there is none.
Frames frames_of_capture(const Frames& frames);
/// Those after it; none for work that is not a graph's.
Frames frames_of_replay(const Frames& frames);

/// Cuts each of the site's stacks at its seam, and makes related places of the two halves.
void relate_captures_and_replays(Site& site);

/// Null if there is none. The first is that of the finding's own work, if that is a graph's.
const RelatedPlace* first_related(const Site& site, RelatedPlace::Role role);

}  // namespace casebook::evidence
