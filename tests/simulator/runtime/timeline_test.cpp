#include "simulator/runtime/streams/timeline.hpp"

#include <gtest/gtest.h>

#include <bitset>
#include <random>

#include "simulator/runtime/streams/work_queue.hpp"

namespace casebook::simulator {
namespace {

constexpr std::size_t timeline_steps = 120;
using WorkSet = std::bitset<timeline_steps>;

/// The same rules with no clocks: each stream keeps the set of all the work that precedes its end.
struct SetModel {
  struct Stream {
    bool blocking = true;
    bool removed = false;
    WorkSet before;
  };

  WorkSet& advance(StreamId id) {
    Stream& own = streams[id];
    for (StreamId other = 0; other < streams.size(); ++other) {
      const bool one_is_legacy = id == legacy_stream || other == legacy_stream;
      if (one_is_legacy && own.blocking && streams[other].blocking) {
        own.before |= streams[other].before;
      }
    }
    return own.before |= host;
  }

  std::vector<Stream> streams{1};
  WorkSet host;
};

/// The plan for the last piece holds just what precedes it, and in an order that the rules allow.
void check_plan(const std::vector<Turn>& work, const std::vector<WorkSet>& before,
                const Timeline& timeline) {
  WorkQueue queue;
  WorkSet done;
  for (std::size_t i = 0; i < work.size(); ++i) {
    done[i] = timeline.is_seen(work[i].moment);
    if (!done[i]) queue.push({.work = std::make_shared<StreamWork>(StreamWork{work[i]})});
  }
  const WorkSet wanted = done | WorkSet(before.back()).set(work.size() - 1);
  for (const Moment moment : queue.plan(work.back().end())) {
    ASSERT_NE(queue.ready(moment), nullptr);
    ASSERT_TRUE((before[moment.tick - 1] & ~done).none());
    done.set(moment.tick - 1);
    queue.pop(moment);
  }
  EXPECT_EQ(done, wanted);
}

void compare_with_model(unsigned seed) {
  std::mt19937 random(seed);
  Timeline timeline;
  SetModel model;
  std::vector<Turn> work;
  std::vector<WorkSet> before;
  std::vector<std::pair<VectorClock, WorkSet>> events(1);
  for (std::size_t step = 0; step < timeline_steps; ++step) {
    const auto id = static_cast<StreamId>(random() % model.streams.size());
    if (model.streams[id].removed) continue;
    const auto [mark, marked] = events[random() % events.size()];
    const auto action = random() % 32;
    if (action < 3) {
      model.streams.push_back({.blocking = action != 0});
      timeline.add_stream(action != 0);
    } else if (action == 3 && id != legacy_stream) {
      model.streams[id].removed = true;
      timeline.remove_stream(id);
    } else if (action == 4) {
      for (const SetModel::Stream& stream : model.streams) model.host |= stream.before;
      timeline.host_waits(VectorClock(timeline.unseen()));
    } else if (action < 7) {
      model.host |= marked;
      timeline.host_waits(mark);
    } else if (action < 12) {
      events.emplace_back(timeline.mark(id), model.advance(id));
    } else if (action < 17) {
      model.advance(id) |= marked;
      timeline.wait(id, mark);
    } else {
      before.push_back(model.advance(id));
      model.streams[id].before.set(work.size());
      work.push_back(timeline.enqueue(id));
    }
  }
  // Asked only at the end, as for work that runs long after it was issued.
  for (std::size_t later = 0; later < work.size(); ++later) {
    for (std::size_t i = 0; i < later; ++i) {
      ASSERT_EQ(timeline.precedes(work[i].moment, work[later]), before[later][i])
          << "seed " << seed << ", work " << i << " and " << later;
    }
  }
  check_plan(work, before, timeline);
}

TEST(Timeline, OrdersRandomProgramsAsSetsOfWorkDo) {
  for (unsigned seed = 0; seed < 300 && !HasFailure(); ++seed) compare_with_model(seed);
}

}  // namespace
}  // namespace casebook::simulator
