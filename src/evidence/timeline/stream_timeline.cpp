#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <utility>

#include "evidence/timeline/stream_words.hpp"
#include "support/text.hpp"

namespace casebook::evidence::timeline {
namespace {

constexpr std::size_t most_stream_rows = 16;
constexpr std::size_t longest_kernel_name = 25;
constexpr std::size_t shortest_kernel_name = 9;
constexpr std::string_view missing_label = "missing";

/// Keeps the line's number.
std::string fitted_place(const Place& place, std::size_t longest) {
  if (text_width(place.text) <= longest) return place.text;
  const std::string number = fmt::format(":{}", place.shown_line);
  return ellipsize(place.file, std::max(longest, number.size() + 4) - number.size()) + number;
}

/// The host's lines stand on the left. Each lane is followed by a gutter, where edges run down.
class StreamLayout {
 public:
  StreamLayout(const Telling& telling, const StreamRows& chosen, std::span<const Clash> clashes,
               std::optional<recording::Id> here, std::size_t longest)
      : operations_(telling.recorded.streams.operations),
        chosen_(chosen),
        clashes_(clashes),
        lanes_(chosen.lanes.size()) {
    picture_.rows = 1;
    for (const StreamRow& row : chosen.rows) {
      add_gap(row.left_out_before);
      const Place place = telling.place(operations_[row.operation].issued_at);
      add_row(row.operation,
              operation_box(telling, row.operation, clashes, row.operation == here, longest),
              fitted_place(place, longest + 4));
    }
    add_gap(chosen.left_out_after);
    plan_edges();
    place_lanes();
    for (const Route& route : routes_) add_edge(route);
    for (auto& [id, shown] : shown_) picture_.boxes.push_back(std::move(shown.box));
  }

  bool fits() const { return picture_.columns <= TimelinePicture::most_columns; }
  TimelinePicture picture() && { return std::move(picture_); }

 private:
  /// Edges of one sort from one operation share it.
  struct Track {
    recording::Id from = recording::none;
    bool is_missing = false;
    int last_row = 0;
  };

  struct Lane {
    int width = 0;
    int middle = 0;
    std::vector<Track> tracks;  ///< of its gutter
  };

  struct Shown {
    std::size_t lane;
    Box box;
  };

  struct Route {
    recording::Id from;
    recording::Id to;
    bool is_missing = false;
    /// The lane of its gutter, and its track there. Without, it goes level from its stream's track.
    std::optional<std::pair<std::size_t, std::size_t>> track;
  };

  std::size_t lane_of(recording::Id id) const {
    return static_cast<std::size_t>(std::ranges::find(chosen_.lanes, operations_[id].stream) -
                                    chosen_.lanes.begin());
  }

  bool ends_a_missing_edge(recording::Id id) const {
    return std::ranges::any_of(clashes_, [&](const Clash& clash) {
      return clash.lacks_an_edge && clash.ends.second.operation == id;
    });
  }

  void add_label(const std::string& text, Ink ink) {
    if (!text.empty())
      picture_.labels.push_back({{0, picture_.rows}, width_of(text) + 1, text, ink});
    picture_.columns = std::max(picture_.columns, width_of(text) + 1);
  }

  void add_gap(std::uint64_t operations) {
    if (operations == 0) return;
    add_label(fmt::format("... {} more", operations), Ink::quiet);
    ++picture_.rows;
  }

  void add_row(recording::Id id, Box box, const std::string& place) {
    if (ends_a_missing_edge(id)) ++picture_.rows;
    add_label(place, box.ink == Ink::fault || box.ink == Ink::here ? box.ink : Ink::quiet);
    box.start.row = picture_.rows;
    picture_.rows += box.height();
    Lane& lane = lanes_[lane_of(id)];
    lane.width = std::max(lane.width, box.width);
    shown_.emplace(id, Shown{lane_of(id), std::move(box)});
  }

  /// Whether its stream gets nothing more until `to`, so that waiting for it is waiting for the
  /// stream.
  bool is_last_before(recording::Id from, recording::Id to) const {
    return std::none_of(operations_.begin() + from + 1, operations_.begin() + to + 1,
                        [&](const recording::Operation& later) {
                          return later.stream == operations_[from].stream ||
                                 later.left_out_before != 0;
                        });
  }

  void plan_edges() {
    for (const auto& [to, shown] : shown_) {
      for (const recording::Id from : operations_[to].waits_for) {
        if (lane_of(from) == lanes_.size() || lane_of(from) == shown.lane) continue;
        if (is_last_before(from, to)) {
          routes_.push_back({from, to});
        } else if (shown_.contains(from)) {
          plan_through_gutter({from, to});
        }
      }
    }
    for (const Clash& clash : clashes_) {
      const recording::Id from = clash.ends.first.operation;
      const recording::Id to = clash.ends.second.operation;
      if (clash.lacks_an_edge) plan_through_gutter({from, to, true});
    }
  }

  void plan_through_gutter(Route route) {
    const Shown& from = shown_.at(route.from);
    const Shown& to = shown_.at(route.to);
    const std::size_t gutter = to.lane > from.lane ? from.lane : from.lane - 1;
    auto& tracks = lanes_[gutter].tracks;
    auto track = std::ranges::find_if(tracks, [&](const auto& used) {
      return (used.from == route.from && used.is_missing == route.is_missing) ||
             used.last_row < from.box.start.row;
    });
    if (track == tracks.end()) track = tracks.emplace(tracks.end());
    *track = {route.from, route.is_missing, std::max(track->last_row, to.box.start.row)};
    route.track = {gutter, track - tracks.begin()};
    routes_.push_back(route);
  }

  void place_lanes() {
    for (std::size_t index = 0; index < lanes_.size(); ++index) {
      Lane& lane = lanes_[index];
      const std::string name = lane_name(chosen_.lanes[index]);
      lane.width = std::max(lane.width, width_of(name)) | 1;
      lane.middle = picture_.columns + lane.width / 2;
      picture_.labels.push_back({{picture_.columns, 0}, lane.width, name, Ink::plain, true});
      picture_.strokes.push_back(
          {Stroke::Kind::track, {{lane.middle, 1}, {lane.middle, picture_.rows - 1}}});
      picture_.columns += lane.width;
      if (index + 1 < lanes_.size())
        picture_.columns += std::max(2, 2 * static_cast<int>(lane.tracks.size()) + 1);
    }
    for (auto& [id, shown] : shown_)
      shown.box.start.column = lanes_[shown.lane].middle - shown.box.width / 2;
  }

  void add_edge(const Route& route) {
    const Lane& source = lanes_[lane_of(route.from)];
    const Lane& target = lanes_[lane_of(route.to)];
    const Box& to = shown_.at(route.to).box;
    const bool goes_right = source.middle < target.middle;
    const Cell side{goes_right ? to.start.column : to.start.column + to.width - 1, to.start.row};
    if (!route.track) {
      picture_.strokes.push_back(
          {Stroke::Kind::edge, {{source.middle, side.row}, side}, true, true});
      return;
    }
    const Lane& before = lanes_[route.track->first];
    const int down =
        before.middle + before.width / 2 + 2 + 2 * static_cast<int>(route.track->second);
    const Box& from = shown_.at(route.from).box;
    const int start = from.start.row + from.height() - 1;
    if (!route.is_missing) {
      picture_.strokes.push_back({Stroke::Kind::edge,
                                  {{source.middle, start}, {down, start}, {down, side.row}, side},
                                  false,
                                  true});
      return;
    }
    const int above = to.start.row - 1;
    picture_.strokes.push_back({Stroke::Kind::missing,
                                {{source.middle, start},
                                 {down, start},
                                 {down, above},
                                 {target.middle, above},
                                 {target.middle, to.start.row}},
                                false,
                                true});
    const int width = width_of(missing_label);
    const TimelinePicture::Label label{
        {goes_right ? target.middle + 2 : target.middle - 1 - width, above},
        width,
        std::string(missing_label),
        Ink::fault,
        true};
    picture_.columns = std::max(picture_.columns, label.start.column + width);
    const bool is_labelled = std::ranges::any_of(
        picture_.labels, [&](const auto& other) { return other.start == label.start; });
    if (!is_labelled) picture_.labels.push_back(label);
  }

  const std::vector<recording::Operation>& operations_;
  const StreamRows& chosen_;
  std::span<const Clash> clashes_;
  std::vector<Lane> lanes_;
  std::map<recording::Id, Shown> shown_;
  std::vector<Route> routes_;
  TimelinePicture picture_;
};

/// As much as fits. Names are cut first, then there are fewer rows, and at last a single clash.
TimelinePicture lay_out_streams(const Telling& telling, std::vector<Clash> clashes,
                                std::optional<recording::Id> here) {
  const recording::Streams& streams = telling.recorded.streams;
  const auto current = here ? operation_of_launch(streams, *here) : std::nullopt;
  for (std::size_t rows = most_stream_rows;; rows /= 2) {
    if (rows == 1 && clashes.size() > 1) clashes.resize(1);
    std::vector<std::size_t> anchors;
    for (const Clash& clash : clashes) {
      anchors.insert(anchors.end(), {clash.ends.first.operation, clash.ends.second.operation});
    }
    if (current) anchors.push_back(*current);
    if (anchors.empty())
      anchors = {operation_of_launch(streams, telling.recorded.launch).value_or(0)};
    const StreamRows chosen = choose_rows(streams, anchors, !here && !clashes.empty(), rows);
    for (std::size_t longest = longest_kernel_name; longest >= shortest_kernel_name; longest -= 2) {
      StreamLayout layout(telling, chosen, clashes, current, longest);
      if (!layout.fits() && (rows > 1 || longest > shortest_kernel_name)) continue;
      TimelinePicture picture = std::move(layout).picture();
      picture.title = "Streams, in the order that the host issued their work";
      picture.findings = clash_sentences(telling, clashes);
      picture.caption = stream_caption(chosen);
      return picture;
    }
  }
}

}  // namespace
}  // namespace casebook::evidence::timeline

namespace casebook::evidence {

std::optional<TimelinePicture> stream_timeline(const recording::Recording& recording,
                                               const TimelineOptions& options,
                                               std::optional<recording::Id> here) {
  if (recording.streams.operations.empty()) return std::nullopt;
  std::vector<timeline::Clash> clashes;
  if (options.with_answer) clashes = timeline::clashes_of(recording);
  return timeline::lay_out_streams({recording, options}, std::move(clashes), here);
}

}  // namespace casebook::evidence
