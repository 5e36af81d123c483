#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "evidence/inspect/block_request.hpp"
#include "evidence/inspect/moment.hpp"

namespace casebook::evidence::inspect {

/// One thread's steps, with the recording that they are of.
struct Track {
  std::shared_ptr<const Playback> playback;
  Path path;

  Track(std::shared_ptr<const Playback> of, Thread thread)
      : playback(std::move(of)), path(*playback, thread) {}
};

struct Breakpoint {
  int number = 0;
  std::string file;  ///< by name, so that it holds in another recording too
  int line = 0;
  std::string condition;
  std::string watched;  ///< an expression: stop wherever it has changed, on any line
  std::uint64_t ignore_count = 0;
  bool is_temporary = false;
};

/// Why a move ended early.
struct Stop {
  std::optional<Breakpoint> breakpoint;
  std::string old_value;  ///< of a watched expression
  std::string new_value;
};

/// Where someone is in a recording. Every view of Inspect follows this one focus.
class Debugger {
 public:
  /// Opens just before the first fault, else on the first line. Throws InputError if no thread ran,
  /// or not the one that is asked for.
  explicit Debugger(const std::shared_ptr<const Playback>& playback,
                    const BlockRequest& request = {});
  /// Takes in the answer to a request. In the same kernel, the thread and its place stay.
  void receive(const std::shared_ptr<const Playback>& playback, const BlockRequest& request);

  const Playback& playback() const { return *track_->playback; }
  const Path& path() const { return track_->path; }
  std::size_t step() const { return step_; }
  Moment moment() const { return Moment::before(path(), step_); }
  /// 0 is the innermost.
  std::size_t frame_number() const { return frame_; }
  CallFrame frame() const { return moment().stack()[frame_]; }
  void select_frame(std::size_t number);

  void go_to(std::size_t step);
  void go_to(const recording::Spot& spot);
  /// At the same place in its course, or else at the last that the two threads share.
  void focus_on(Thread thread);
  /// Goes towards that step, and stops early at a fault or a breakpoint.
  Stop travel(std::size_t target);

  /// The title of the fault that this step is about to commit or suffer; else empty.
  std::string fault_at(std::size_t step) const;
  const std::vector<std::pair<std::size_t, std::string>>& faults() const { return faults_; }
  /// Without answers, a fault that no tool on a GPU could name is marked, and not named.
  void tell_answers(bool wanted);

  std::vector<Breakpoint>& breakpoints() { return breakpoints_; }
  const std::vector<Breakpoint>& breakpoints() const { return breakpoints_; }
  const Breakpoint& add(Breakpoint breakpoint);

  /// The thread that this one is compared with; may be null.
  const Path* peer() const { return peer_ ? &peer_->path : nullptr; }
  /// Returns false if the block is neither this thread's nor the other's, and must be recorded.
  bool compare_with(const Index3& block, const Index3& thread);
  /// Picks the nearest thread that has no fault. If this block has none, returns one to record.
  std::optional<BlockRequest> compare_with_healthy();
  void swap_with_peer();

  /// For another block or window of the launch in hand.
  BlockRequest request_for(const Index3& block) const;

 private:
  void adopt(std::shared_ptr<const Track> track);
  void open(const std::shared_ptr<const Playback>& playback, const BlockRequest& request);
  void follow_anchor();

  std::shared_ptr<const Track> track_;
  std::size_t step_ = 0;
  std::size_t frame_ = 0;
  std::vector<std::pair<std::size_t, std::string>> faults_;  ///< by step
  /// Where the last move ended. A change of thread keeps it, so that passing a thread which never
  /// got there does not lose the place.
  std::shared_ptr<const Track> anchor_;
  std::size_t anchor_step_ = 0;
  std::shared_ptr<const Track> peer_;
  std::vector<Breakpoint> breakpoints_;
  int breakpoints_made_ = 0;
  bool with_answers_ = true;
};

/// The step of `other` that is at `step` of `path`, or else at the last that both take before it.
std::optional<std::size_t> matching_step(const Path& path, std::size_t step, const Path& other);

/// Throws InputError if the block has no such thread.
Thread thread_at(const Playback& playback, const Index3& index);

/// "thread (3,0,0) of block (36,0,0)"
std::string thread_name(const Path& path);

}  // namespace casebook::evidence::inspect
