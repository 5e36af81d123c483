#pragma once

#include <memory>

#include "viewer/app/inbox.hpp"
#include "viewer/app/worker.hpp"
#include "viewer/state/workbench.hpp"
#include "workshop/learner/subject.hpp"
#include "workshop/system/installation.hpp"

namespace casebook::viewer {

/// Gets the Inspect page its recordings, on a thread of its own. All arguments must outlive it.
class RecordingDesk {
 public:
  RecordingDesk(const workshop::Installation& installation, const workshop::Workspace& workspace,
                Inbox& inbox, Recordings& recordings)
      : installation_(installation),
        workspace_(workspace),
        inbox_(inbox),
        recordings_(recordings) {}

  void record(const workshop::Target& target, const InspectedProgram& program,
              const evidence::inspect::BlockRequest& request, Workbench::Consent consent);
  /// The program's source has changed.
  void forget_program();
  /// Another target has been opened.
  void forget_all();

 private:
  /// Only the worker's thread looks inside.
  struct Program;

  const workshop::Installation& installation_;
  const workshop::Workspace& workspace_;
  Inbox& inbox_;
  Recordings& recordings_;
  std::shared_ptr<Program> program_;
  bool has_consent_ = false;
  bool has_shown_program_ = false;
  Worker worker_;  ///< last, so that it ends before the rest goes
};

}  // namespace casebook::viewer
