// A race in which one access is an asynchronous copy.
#include <fmt/format.h>

#include <algorithm>

#include "evidence/story/async.hpp"
#include "evidence/story/phrases.hpp"
#include "support/text.hpp"

namespace casebook::evidence::story {
namespace {

using facts::CopyStage;

class CopyStory {
 public:
  CopyStory(const Scene& scene, const facts::Race& race, const facts::RacingCopy& copy)
      : scene_(scene), race_(race), copy_(copy) {}

  Record record() const {
    Record record{
        fmt::format("Race on {} memory: {}", phrases::space(scene_.finding.space), summary()),
        {fmt::format("Both accesses touch {}.", place())}};
    if (const std::string wait = about_the_wait(); !wait.empty()) {
      record.details.push_back(fmt::format("{}: {}{}",
                                           phrases::file_and_line(scene_.shown(copy_.wait)), wait,
                                           called_from(copy_.wait)));
    }
    record.details.push_back(what_is_missing());
    return record;
  }

  Trace steps() const {
    Trace trace;
    const auto add = [&](const Frames& frames, const std::string& text) {
      if (!frames.empty() && !text.empty())
        trace.push_back({.where = scene_.shown(frames), .text = text + called_from(frames)});
    };
    if (is_starting()) {
      add(race_.last_barrier, "This is the last __syncthreads() that both threads pass.");
    }
    trace.push_back(access_step(race_.earlier.frames, earlier_access()));
    add(copy_.commit, copy_.stage == CopyStage::tracked
                          ? "This makes the current phase of an mbarrier wait for the copy."
                          : "This puts the copy in a group. It does not wait for it.");
    add(copy_.wait, about_the_wait());
    if (is_in_flight()) add_what_does_not_help(add);
    trace.push_back(access_step(scene_.finding.site->device_frames,
                                fmt::format("{} {}", later_access(), what_is_missing())));
    return trace;
  }

 private:
  bool is_starting() const { return copy_.stage == CopyStage::starting; }
  bool is_in_flight() const { return !is_starting() && copy_.stage < CopyStage::waited_for; }
  bool is_on_source() const { return scene_.finding.space == Space::global; }
  bool is_own() const { return race_.distance == facts::Distance::same_thread; }
  std::uint64_t address() const { return scene_.finding.address.value_or(0); }
  std::string place() const { return phrases::byte_of(race_.object, address()); }

  /// Code mostly wraps each of these instructions in a function, whose own line says little.
  std::string called_from(const Frames& frames) const {
    const Frame* const own = scene_.judge.user_frame(frames);
    if (own == nullptr) return "";
    const Frames outer(own + 1, frames.data() + frames.size());
    const Frame* const caller = scene_.judge.user_frame(outer);
    return caller == nullptr ? ""
                             : fmt::format(" (Called from {}.)", phrases::file_and_line(*caller));
  }

  void add_what_does_not_help(const auto& add) const {
    using facts::SyncKind;
    const auto barrier = std::ranges::find_if(
        race_.between, [](const auto& sync) { return sync.kind <= SyncKind::warp_sync; });
    if (barrier != race_.between.end())
      add(barrier->frames, "This barrier waits for threads, and not for their copies.");
    const auto phase =
        std::ranges::find(race_.between, SyncKind::phase_wait, &facts::Synchronisation::kind);
    if (phase != race_.between.end() && copy_.stage != CopyStage::tracked) {
      add(phase->frames,
          "An mbarrier waits for a copy only after cp.async.mbarrier.arrive, as in "
          "__pipeline_arrive_on(), and this copy has had none.");
    }
    add(copy_.others_wait, "The second thread waits here, but only for its own copies.");
  }

  TraceStep access_step(const Frames& frames, const std::string& text) const {
    return {.where = scene_.shown(frames),
            .text = text + called_from(frames),
            .values = {address_card("address", address())}};
  }

  std::string summary() const {
    if (is_starting())
      return fmt::format("asynchronous copy after {}", phrases::noun(race_.earlier.access));
    return fmt::format("{} {} {} asynchronous copy",
                       copy_.meets_copy ? "copy" : phrases::noun(scene_.finding.access),
                       is_in_flight() ? "during" : "after",
                       is_in_flight() ? "an" : "another thread's");
  }

  std::string earlier_access() const {
    const std::string thread = phrases::thread(race_.earlier.thread, race_.earlier.block);
    if (is_starting())
      return fmt::format("{} {} {}.", thread, phrases::verb(race_.earlier.access), place());
    return fmt::format("{} starts an asynchronous copy {} {}, and goes on at once.", thread,
                       is_on_source() ? "from" : "to", place());
  }

  std::string later_access() const {
    const std::string thread =
        is_own() ? "The same thread" : phrases::thread(scene_.finding.thread, scene_.finding.block);
    if (is_starting() || copy_.meets_copy) {
      return fmt::format("{} starts {} copy to that place.", thread,
                         is_starting() ? "an asynchronous" : "another");
    }
    return fmt::format("{} {} the copy's {}.", thread, phrases::verb(scene_.finding.access),
                       is_on_source() ? "source" : "destination");
  }

  std::string about_the_wait() const {
    if (copy_.wait.empty()) return "";
    switch (copy_.stage) {
      case CopyStage::uncommitted:
        return "This wait is only for groups, and the copy is in none yet.";
      case CopyStage::committed:
        return fmt::format(
            "This wait lets {} pend, and the copy's group is {}. To cover the copy it may let {} "
            "pend.",
            copy_.allowed == 1 ? "the newest group"
                               : fmt::format("the {} newest groups", copy_.allowed),
            copy_.newer_groups == 0
                ? "the newest"
                : fmt::format("followed by only {}", counted(copy_.newer_groups, "newer one")),
            copy_.newer_groups == 0 ? "none" : fmt::format("at most {}", copy_.newer_groups));
      case CopyStage::waited_for:
        return "The first thread waits for its copy here. That tells no other thread.";
      case CopyStage::landed_with_phase:
        return "Here a thread sees the end of the phase that tracks the copy. That tells no other "
               "thread.";
      case CopyStage::starting:
      case CopyStage::tracked:
        break;
    }
    return "";
  }

  std::string what_is_missing() const {
    const std::string_view barrier =
        race_.distance == facts::Distance::same_warp ? "a __syncwarp() or a barrier" : "a barrier";
    if (is_starting()) {
      return fmt::format(
          "The copy can land at any moment from its start, and nothing puts the other thread's {0} "
          "before that. If that {0} is meant to come first, the copy must start after {1}. If not, "
          "the {0} needs this thread's wait, and then {1}, before it.",
          phrases::noun(race_.earlier.access), barrier);
    }
    if (copy_.stage == CopyStage::waited_for) {
      return fmt::format(
          "If this {0} is meant to follow the copy, the two threads need {1} after that wait. If "
          "not, they need one before the copy starts.",
          phrases::noun(scene_.finding.access), barrier);
    }
    if (copy_.stage == CopyStage::landed_with_phase)
      return "This thread must wait for that phase too, or pass a barrier after one that has.";
    const std::string_view hazard = is_on_source() ? "The copy may not have read its source yet"
                                                   : "The copy may not have landed yet";
    if (copy_.stage == CopyStage::tracked)
      return fmt::format("{}: no thread has waited for the end of that phase.", hazard);
    return fmt::format("{}: {}{}.", hazard, missing_wait(),
                       is_own() ? "" : fmt::format(", and then pass {} with this one", barrier));
  }

  std::string_view missing_wait() const {
    if (copy_.stage == CopyStage::uncommitted) return "its thread must commit it and wait for it";
    return copy_.wait.empty() ? "its thread must first wait for its group"
                              : "its thread must first wait with fewer groups pending";
  }

  const Scene& scene_;
  const facts::Race& race_;
  const facts::RacingCopy& copy_;
};

}  // namespace

Record racing_copy_record(const Scene& scene, const facts::Race& race,
                          const facts::RacingCopy& copy) {
  return CopyStory(scene, race, copy).record();
}

Trace racing_copy_steps(const Scene& scene, const facts::Race& race,
                        const facts::RacingCopy& copy) {
  return CopyStory(scene, race, copy).steps();
}

}  // namespace casebook::evidence::story
