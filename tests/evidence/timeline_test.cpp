#include <random>
#include <set>

#include "evidence/facts/trace_facts.hpp"
#include "evidence/pages/compose.hpp"
#include "evidence/render/timeline_art.hpp"
#include "evidence/samples.hpp"
#include "evidence/sketched_recording.hpp"
#include "evidence/timeline/timelines.hpp"
#include "support/text.hpp"

namespace casebook::evidence {
namespace {

using Work = Sketch::Work;
using MeetingKind = recording::Meeting::Kind;

std::string art_of(const std::optional<TimelinePicture>& picture) {
  if (!picture) return "(none)";
  std::string art = "\n";
  for (const std::string& line : timeline_art(*picture)) art += line + '\n';
  for (const std::string& sentence : picture->findings) art += sentence + '\n';
  return art;
}

TEST(WarpTimeline, ShowsARaceBetweenItsBarriersAndFoldsTheOtherWarps) {
  EXPECT_EQ(art_of(warp_timeline(racing_warps().recorded)), R"art(
           barrier   tile     tile    barrier
           line 5   line 7   line 6   line 9
warp 0    ----#-----*write*--------------#----
              #        :~~~~~~~~:        #
warp 1    ----#--------------*read *-----#----
              #                          #
warps 2-3 ----#--------------------------#----
                   no barrier between
Thread (2,0,0), lane 2 of warp 0, writes byte 8 of the __shared__ variable tile (128 bytes) at k.cu:7.
Thread (34,0,0), lane 2 of warp 1, reads byte 8 of the __shared__ variable tile (128 bytes) at k.cu:6.
Neither access is atomic, and the threads meet at no barrier between them, so either can come first.
)art");
}

TEST(WarpTimeline, GivesTheLanesOfARaceWithinAWarpARowEach) {
  Sketch sketch(64);
  sketch.warp_meeting(MeetingKind::warp_barrier, 0, 4);
  const recording::Spot read = sketch.access(Access::read, 0, 3, 5);
  sketch.warp_meeting(MeetingKind::warp_exchange, 0, 6);
  sketch.race(read, sketch.access(Access::write, 0, 0, 7));
  sketch.warp_meeting(MeetingKind::warp_barrier, 1, 4);
  EXPECT_EQ(art_of(warp_timeline(sketch.recorded)), R"art(
                  syncwarp    tile     tile
                   line 4    line 5   line 7
warp 0, lane 0   -----#---------------*write*-
                      #         :~~~~~~~~:
warp 0, lane 3   -----#------*read *----------
                      #
warp 0, 30 lanes -----#-----------------------

warp 1           -----#-----------------------
                            no barrier between
Thread (3,0,0), lane 3 of warp 0, reads byte 12 of the __shared__ variable tile (128 bytes) at k.cu:5.
Thread (0,0,0), lane 0 of warp 0, writes byte 0 of the __shared__ variable tile (128 bytes) at k.cu:7.
Neither access is atomic, and the threads meet at no barrier between them, so either can come first.
)art");
}

TEST(WarpTimeline, ShowsWhoWaitedWhereAndWhoHadExited) {
  Sketch sketch(128);
  const recording::Id arrival = sketch.barrier({7, 9, 7, 9}).arrivals[1];
  sketch.recorded.faults = {{Kind::barrier, "Divergent barrier", {arrival}}};
  sketch.barrier({9, 0, 9, 0});
  sketch.visit(1, 12);
  sketch.visit(3, 12);
  sketch.visit(0, 12);
  EXPECT_EQ(art_of(warp_timeline(sketch.recorded)), R"art(
             barrier    barrier
                        line 9
warps 0, 2 -*line 7 *------#-----
                #
warps 1, 3 -*line 9 *--[exited ]
Divergent barrier: threads 0-31, 64-95 waited at k.cu:7; threads 32-63, 96-127 waited at k.cu:9.
)art");
}

TEST(WarpTimeline, ShowsWhoNeverCameUnlessTheRecordingEndsFirst) {
  Sketch sketch(96);
  sketch.visit(1, 20);
  sketch.barrier({7, 0, 7}).is_complete = false;
  sketch.recorded.faults = {{Kind::deadlock, "Deadlock", {1}}};
  EXPECT_EQ(art_of(warp_timeline(sketch.recorded)), R"art(
               barrier
               line 7
warps 0, 2 ----*waits*

warp 1     -*never came *-
Deadlock: threads 0-31, 64-95 waited at k.cu:7; threads 32-63 never came.
)art");
  sketch.recorded.is_complete = false;
  EXPECT_THAT(art_of(warp_timeline(sketch.recorded)), Not(HasSubstr("never")));
}

TEST(WarpTimeline, PartsTheLanesThatAFaultStopsFromThoseThatGoOn) {
  Sketch sketch(64);
  sketch.barrier({5, 5});
  sketch.warp_meeting(MeetingKind::warp_exchange, 0, 8);
  sketch.recorded.faults = {{Kind::barrier, "Not in the mask", {2, 4}}};
  sketch.visit(0, 9, 0xf);
  EXPECT_EQ(art_of(warp_timeline(sketch.recorded)), R"art(
                    barrier
                    line 5   line 8
warp 0, lanes 0-3  ----#-------------
                       #
warp 0, lanes 4-31 ----#-----*fault*
                       #
warp 1             ----#-------------
Thread (4,0,0), lane 4 of warp 0, has a fault at k.cu:8: Not in the mask. It stops lanes 4-31.
)art");
}

TEST(WarpTimeline, OfManyRoundsShowsThoseAroundTheRaceAndTheFocus) {
  Sketch sketch(64);
  for (int round = 0; round < 1000; ++round) {
    sketch.barrier({5, 5});
    if (round != 700) continue;
    const recording::Spot write = sketch.access(Access::write, 0, 0, 7);
    sketch.race(write, sketch.access(Access::read, 1, 0, 6));
  }
  EXPECT_EQ(art_of(warp_timeline(sketch.recorded, {}, recording::Spot{201, 4})), R"art(
        ...  barrier  you are  barrier   ...    tile     tile     ...
        +99  line 5   line 5   line 5   +600   line 7   line 6   +299
warp 0 ---------#-----------------#------------*write*-----------------
                #                 #               :~~~~~~~~:
warp 1 ---------#-----{here }-----#---------------------*read *--------
                                              no barrier between
Thread (0,0,0), lane 0 of warp 0, writes byte 0 of the __shared__ variable tile (128 bytes) at k.cu:7.
Thread (32,0,0), lane 0 of warp 1, reads byte 0 of the __shared__ variable tile (128 bytes) at k.cu:6.
Neither access is atomic, and the threads meet at no barrier between them, so either can come first.
)art");
}

TEST(WarpTimeline, DoesNotDenyABarrierThatLiesBetweenTheAccesses) {
  Sketch sketch(64);
  const recording::Spot write = sketch.access(Access::write, 0, 0, 4);
  sketch.barrier({5, 5});
  sketch.race(write, sketch.access(Access::read, 1, 0, 6));
  EXPECT_THAT(art_of(warp_timeline(sketch.recorded)),
              ::testing::AllOf(HasSubstr("not ordered"), Not(HasSubstr("no barrier"))));
}

TEST(WarpTimeline, IsAbsentWithNoBarrierAndNoRace) {
  Sketch sketch;
  sketch.warp_meeting(MeetingKind::warp_exchange, 0, 6);
  EXPECT_EQ(art_of(warp_timeline(sketch.recorded, {}, recording::Spot{0})), "(none)");
  EXPECT_EQ(art_of(stream_timeline(sketch.recorded)), "(none)");
}

TEST(StreamTimeline, ShowsTheEdgesThatExistAndTheOneThatIsMissing) {
  EXPECT_EQ(art_of(stream_timeline(racing_streams().recorded)), R"art(
            host    stream 1     stream 2
... 1 more    |         |            |
k.cu:11    (waits)      |            |
k.cu:12       |     * fill  *        |
              |     *writes *~:      |
              |         |     :~~~~~~v missing
k.cu:13       |         |         *scale*
              |         |         *reads*
k.cu:14       |         |       (record e1)
k.cu:15       |     (wait e1)<-------o
k.cu:16       |       [sum]          |
k.cu:17    (waits)<-----o------------o
... 1 more    |         |            |
Missing: an edge from kernel fill on stream 1 (k.cu:12), which writes the allocation from k.cu:10, to kernel scale on stream 2 (k.cu:13), which reads it.
)art");
}

TEST(StreamTimeline, AnEdgeStartsAtItsEventIfTheStreamWentOn) {
  Sketch sketch;
  const auto record = sketch.issue(Work::event_record, 1, "cudaEventRecord", 1);
  sketch.issue(Work::copy_to_host, 1, "cudaMemcpyAsync");
  sketch.issue(Work::event_wait, recording::default_stream, "cudaStreamWaitEvent", 1, {record});
  sketch.issue(Work::launch, recording::default_stream, "k");
  sketch.recorded.streams.operations.back().left_out_before = 99'000;
  EXPECT_EQ(art_of(stream_timeline(sketch.recorded, {}, 0)), R"art(
               host       default        stream 1
k.cu:10          |           |        +-(record e1)
k.cu:11          |           |        | [copy DtoH]
k.cu:12          |       (wait e1)<---+      |
... 99000 more   |           |               |
k.cu:13          |    {      k      }        |
                 |    {you are here }        |
)art");
}

TEST(StreamTimeline, AFreeBeforeTheLaunchIsInTheWrongOrderAndLacksNoEdge) {
  Sketch sketch;
  sketch.issue(Work::allocation, recording::on_host, "cudaMalloc", 64);
  sketch.issue(Work::free, recording::on_host, "cudaFree", 64);
  sketch.issue(Work::launch, recording::default_stream, "k");
  sketch.recorded.faults = {{Kind::use_after_free, "", sketch.access(Access::read, 0, 0, 3)}};
  EXPECT_EQ(art_of(stream_timeline(sketch.recorded)), R"art(
          host     default
k.cu:10 [malloc ]     |
k.cu:11  *free *      |
k.cu:12     |      *  k  *
            |      *reads*
In the wrong order: cudaFree (k.cu:11) frees the allocation from k.cu:10 before kernel k on the default stream (k.cu:12) reads it.
)art");
}

TEST(Timelines, WithoutTheAnswerSayNothingOfWhatIsMissing) {
  const TimelineOptions unsolved{.with_answer = false};
  for (const auto& picture : {warp_timeline(racing_warps().recorded, unsolved),
                              stream_timeline(racing_streams().recorded, unsolved)}) {
    EXPECT_THAT(art_of(picture), Not(::testing::ContainsRegex("issing|no barrier|either|~|none")));
  }
}

TEST(Timelines, AreOnTheRootCausePageOfTheirOwnFindingOnly) {
  const auto title_for = [](Kind kind, facts::Event event, const Sketch& sketch,
                            const Reader& reader = {}, bool spoilers = true) {
    const Site site{.trace = {{{}, "first"}, {{}, "second"}},
                    .facts = std::make_shared<TraceFacts>(TraceFacts{std::move(event)})};
    Subject subject{.spoilers = spoilers};
    subject.pack.runs.push_back(
        {.backend = Backend::cpu,
         .recording = std::make_shared<recording::Recording>(sketch.recorded),
         .findings = {{.kind = kind, .site = std::make_shared<Site>(site)}}});
    const ComposedPage page = compose_page(make_walkthrough(subject), Page::root_cause, reader);
    const auto* const picture = page.find<TimelinePicture>();
    return picture != nullptr ? picture->title.substr(0, 5) : "";
  };
  Sketch both = racing_warps();
  both.recorded.streams = racing_streams().recorded.streams;
  EXPECT_EQ(title_for(Kind::race, facts::Race{}, both), "Warps");
  EXPECT_EQ(title_for(Kind::race, facts::StreamRace{}, both), "Strea");
  EXPECT_EQ(title_for(Kind::out_of_bounds, facts::BadAccess{}, both), "");
  EXPECT_EQ(title_for(Kind::race, facts::StreamRace{}, racing_warps()), "");
  EXPECT_EQ(title_for(Kind::race, facts::Race{}, both, {}, false), "");
  EXPECT_EQ(title_for(Kind::race, facts::Race{}, both, {.presenting = true, .item = 0}), "");
  EXPECT_EQ(title_for(Kind::race, facts::Race{}, both, {.presenting = true, .item = 1}), "Warps");
}

TEST(Timelines, ADamagedRecordingCostsThePageOnlyItsTimeline) {
  Subject subject = subject_of(captured("race.log"));
  subject.pack.runs.front().recording = recording::Stored("rubbish", "runs/a.recording");
  const ComposedPage page = compose_page(make_walkthrough(subject), Page::root_cause, {});
  ASSERT_NE(page.find<block::Notices>(), nullptr);
  EXPECT_THAT(page.find<block::Notices>()->items,
              ElementsAre(HasSubstr("no timeline: runs/a.recording")));
}

TEST(Timelines, ADamagedListOfOperationsIsRefused) {
  const auto problem = [](auto damage) {
    recording::Streams streams = racing_streams().recorded.streams;
    damage(streams);
    return refusal([&] { validate(streams, 1); });
  };
  EXPECT_EQ(problem([](auto&) {}), "(accepted)");
  EXPECT_THAT(problem([](auto& all) { all.operations[2].waits_for = {2}; }),
              HasSubstr("not earlier"));
  EXPECT_THAT(problem([](auto& all) { all.operations[2].issued_at.file = 1; }),
              HasSubstr("not listed"));
  EXPECT_THAT(problem([](auto& all) { all.missing_edges[0].second.operation = 99; }),
              HasSubstr("does not join"));
}

/// Nothing lies outside the picture or on another's text, and every text is printable.
void expect_tidy(const TimelinePicture& picture) {
  std::set<std::pair<int, int>> used;
  const auto take = [&](TimelinePicture::Cell start, int width) {
    for (int column = start.column; column < start.column + width; ++column) {
      ASSERT_TRUE(used.emplace(column, start.row).second) << art_of(picture);
    }
  };
  for (const TimelinePicture::Label& label : picture.labels) take(label.start, label.width);
  for (const TimelinePicture::Box& box : picture.boxes) {
    for (int row = 0; row < box.height(); ++row)
      take({box.start.column, box.start.row + row}, box.width);
  }
  const std::string art = art_of(picture);  // It throws for a cell outside.
  EXPECT_EQ(printable(art), art);
  EXPECT_LE(picture.columns, TimelinePicture::most_columns) << art;
  EXPECT_LE(picture.rows, 48) << art;
}

TEST(Timelines, AnyRecordingGivesATidyPicture) {
  std::mt19937 random(12);
  const auto below = [&](std::size_t end) { return static_cast<std::uint32_t>(random() % end); };
  const std::vector<std::string> names{"k", "\x1b[31m<b>", "核函数", std::string(300, 'W')};
  for (int trial = 0; trial < 60 && !HasFailure(); ++trial) {
    const unsigned warps = 1 + below(trial % 10 == 0 ? 32 : 5);
    Sketch sketch(warps * 32 - below(2) * 7);
    sketch.recorded.files[0].name = names[below(4)];
    sketch.recorded.objects[0].memory.name = names[below(4)];
    std::vector<recording::Spot> spots;
    for (int count = 0; count < 30; ++count) {
      std::vector<int> lines;
      while (lines.size() < warps)
        lines.push_back(below(9) == 0 ? static_cast<int>(below(3)) : 1234);
      if (below(3) == 0) sketch.barrier(lines).is_complete = below(20) != 0;
      sketch.warp_meeting(static_cast<MeetingKind>(1 + below(2)), below(warps), 3,
                          below(2) == 0 ? 1 + below(255) : ~0U);
      spots.push_back(
          sketch.access(Access::atomic, below(warps), static_cast<std::uint8_t>(below(25)), 8));

      const std::uint32_t stream =
          below(4) == 0 ? recording::on_host : below(7) * (1 + below(2) * 50);
      const Work kind =
          stream == recording::on_host ? Work::synchronisation : static_cast<Work>(below(10));
      sketch.issue(
          kind, stream, names[below(4)], below(2),
          count > 0 ? std::vector{below(count), below(count)} : std::vector<recording::Id>{});
    }
    sketch.race(spots[below(15)], spots[15 + below(15)]);
    sketch.recorded.faults.push_back({Kind::barrier, names[below(4)], spots[below(30)]});
    const recording::Id first = below(15);
    for (int count = 0; count < 3; ++count) {
      sketch.recorded.streams.missing_edges.push_back(
          {{first, Access::write}, {15 + below(15), Access::read}});
    }
    const TimelineOptions options{.with_answer = below(4) != 0};
    for (const auto& picture : {warp_timeline(sketch.recorded, options, spots[below(30)]),
                                stream_timeline(sketch.recorded, options, below(2))}) {
      ASSERT_TRUE(picture);
      if (picture) expect_tidy(*picture);
    }
  }
}

}  // namespace
}  // namespace casebook::evidence
