#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "evidence/timeline/warp_words.hpp"
#include "support/text.hpp"

namespace casebook::evidence::timeline {
namespace {

constexpr std::size_t most_stages = 8;
constexpr std::size_t most_warp_rows = 8;
constexpr int warp_heading_rows = 2;

/// Lays the chosen stages out from left to right.
class WarpLayout {
 public:
  WarpLayout(const Telling& telling, const WarpStages& all, std::span<const std::size_t> shown)
      : telling_(telling),
        all_(all),
        words_(telling, all),
        rows_(fold_warps(telling.recorded, all, shown)) {
    drop_surplus_rows(shown);
    picture_.rows = row_at(rows_.size()) - 1;
    add_names();
    const int start = picture_.columns;
    track_ends_.resize(rows_.size());
    std::size_t next = 0;
    for (std::size_t index = 0; index < shown.size(); ++index) {
      add_gap(shown[index] - next);
      add_stage(all.stages()[shown[index]], index);
      next = shown[index] + 1;
    }
    add_gap(all.stages().size() - next);
    add_tracks(start);
    if (telling.options.with_answer && accesses_.size() == 2) add_race();
  }

  bool fits() const { return picture_.columns <= TimelinePicture::most_columns; }

  TimelinePicture picture() && {
    picture_.title = words_.title();
    picture_.findings = words_.findings();
    picture_.caption = "Time runs to the right, in the order that the simulator chose.";
    if (has_gap_) picture_.caption += " \"...\" stands for barriers that are left out.";
    if (hidden_threads_ != 0) {
      picture_.caption +=
          fmt::format(" It leaves out {} that go other ways.", counted(hidden_threads_, "thread"));
    }
    if (const recording::Window window = telling_.recorded.window; window.count > 1) {
      picture_.caption += fmt::format(" This is window {} of {} of the block's run.",
                                      window.index + 1, window.count);
    }
    return std::move(picture_);
  }

 private:
  static int row_at(std::size_t index) { return warp_heading_rows + 2 * static_cast<int>(index); }

  void drop_surplus_rows(std::span<const std::size_t> shown) {
    for (std::size_t index = rows_.size(); index-- > 0 && rows_.size() > most_warp_rows;) {
      const bool is_marked = std::ranges::any_of(shown, [&](std::size_t position) {
        const Stage& stage = all_.stages()[position];
        return stage.is_marked() && rows_[index].holds(all_.thread_of(
                                        stage.has_fault ? all_.fault()->spot : stage.spot));
      });
      if (is_marked) continue;
      hidden_threads_ += rows_[index].thread_count();
      rows_.erase(rows_.begin() + static_cast<std::ptrdiff_t>(index));
    }
  }

  void add_names() {
    for (std::size_t index = 0; index < rows_.size(); ++index) {
      const std::string name = WarpWords::name_of(rows_[index]);
      picture_.labels.push_back({{0, row_at(index)}, width_of(name) + 1, name, Ink::plain});
      picture_.columns = std::max(picture_.columns, width_of(name) + 1);
    }
  }

  /// Returns the column's middle.
  int add_column(const std::array<std::string, 2>& heading, int width, Ink ink) {
    width = std::max({width, width_of(heading[0]), width_of(heading[1])}) | 1;
    const int start = picture_.columns + 1;
    for (int row = 0; row < warp_heading_rows; ++row) {
      const std::string& text = heading[static_cast<std::size_t>(row)];
      if (!text.empty()) picture_.labels.push_back({{start, row}, width, text, ink, true});
    }
    picture_.columns = start + width + 1;
    return start + width / 2;
  }

  void add_gap(std::size_t stages) {
    if (stages == 0) return;
    has_gap_ = true;
    add_column({"...", fmt::format("+{}", stages)}, 0, Ink::quiet);
  }

  void add_stage(const Stage& stage, std::size_t index) {
    std::vector<std::pair<std::size_t, Box>> boxes;
    int width = 0;
    for (std::size_t row = 0; row < rows_.size(); ++row) {
      const Part part = rows_[row].parts[index];
      // Threads that are gone are so at every later barrier too.
      if (track_ends_[row] && stage.kind == Stage::Kind::meeting &&
          part.kind != Part::Kind::waits && part.kind != Part::Kind::never_came) {
        continue;
      }
      if (std::optional<Box> box = words_.box_of(stage, rows_[row], part)) {
        box->width = box_width(box->lines);
        width = std::max(width, box->width);
        boxes.emplace_back(row, *std::move(box));
      }
    }
    const int middle = add_column(words_.heading_of(stage), width,
                                  stage.kind == Stage::Kind::here ? Ink::here : Ink::quiet);
    std::optional<std::size_t> above;
    for (auto& [row, box] : boxes) {
      const Part::Kind part = rows_[row].parts[index].kind;
      if (part == Part::Kind::arrives || part == Part::Kind::waits) {
        if (above && *above + 1 == row && do_meet(stage, rows_[*above], rows_[row])) {
          picture_.strokes.push_back(
              {Stroke::Kind::barrier, {{middle, row_at(*above)}, {middle, row_at(row)}}});
        }
        above = row;
      }
      if (!track_ends_[row] && (part == Part::Kind::waits || part == Part::Kind::exited ||
                                part == Part::Kind::faulted)) {
        track_ends_[row] = middle;
      }
      if (stage.kind == Stage::Kind::access) accesses_.push_back({middle, row_at(row)});
      box.start = {middle - box.width / 2, row_at(row)};
      picture_.boxes.push_back(std::move(box));
    }
  }

  bool do_meet(const Stage& stage, const WarpRow& one, const WarpRow& other) const {
    return stage.is_block_barrier() ||
           (one.warps == other.warps &&
            all_.do_both_arrive(stage, one.first_thread(), other.first_thread()));
  }

  void add_tracks(int start) {
    std::vector<Stroke> tracks;
    for (std::size_t row = 0; row < rows_.size(); ++row) {
      const int end = track_ends_[row].value_or(picture_.columns - 1);
      tracks.push_back({Stroke::Kind::track, {{start, row_at(row)}, {end, row_at(row)}}});
    }
    picture_.strokes.insert(picture_.strokes.begin(), tracks.begin(), tracks.end());
  }

  /// From one access to the other, and in words below them.
  void add_race() {
    const Cell from = accesses_[0];
    const Cell to = accesses_[1];
    const int beside = to.row + (from.row < to.row ? -1 : 1);
    picture_.strokes.push_back(
        {Stroke::Kind::missing, {from, {from.column, beside}, {to.column, beside}, to}});
    const std::string label = words_.race_label();
    const int width = width_of(label);
    picture_.columns = std::max(picture_.columns, width);
    const int start =
        std::clamp((from.column + to.column - width + 1) / 2, 0, picture_.columns - width);
    picture_.rows = std::max(picture_.rows, beside + 1);
    picture_.labels.push_back({{start, picture_.rows++}, width, label, Ink::fault, true});
  }

  const Telling& telling_;
  const WarpStages& all_;
  WarpWords words_;
  std::vector<WarpRow> rows_;
  std::vector<std::optional<int>> track_ends_;  ///< by row
  std::vector<Cell> accesses_;
  unsigned hidden_threads_ = 0;
  bool has_gap_ = false;
  TimelinePicture picture_;
};

}  // namespace
}  // namespace casebook::evidence::timeline

namespace casebook::evidence {

std::optional<TimelinePicture> warp_timeline(const recording::Recording& recording,
                                             const TimelineOptions& options,
                                             std::optional<recording::Spot> here) {
  if (recording.visits.empty()) return std::nullopt;
  const timeline::WarpStages all(recording, here);
  const std::vector<timeline::Stage>& stages = all.stages();
  const bool has_meetings = std::ranges::any_of(
      stages, [](const timeline::Stage& stage) { return !stage.meetings.empty(); });
  if (all.thread_count() == 0 ||
      (!has_meetings && std::ranges::none_of(recording.faults, timeline::is_about_order))) {
    return std::nullopt;
  }

  std::vector<std::size_t> anchors;
  for (std::size_t position = 0; position < stages.size(); ++position) {
    if (stages[position].is_marked()) anchors.push_back(position);
  }
  if (anchors.empty()) anchors.push_back(0);
  const timeline::Telling telling{recording, options};
  for (std::size_t most = std::min(timeline::most_stages, stages.size());; --most) {
    timeline::WarpLayout layout(telling, all, timeline::around(anchors, 0, stages.size(), most));
    if (layout.fits()) return std::move(layout).picture();
    if (most > anchors.size()) continue;
    // A fault beside a race and the focus has its sentence still.
    const auto is_fault = [&](std::size_t position) {
      return stages[position].has_fault || stages[position].kind == timeline::Stage::Kind::fault;
    };
    if (anchors.size() < 3 || std::erase_if(anchors, is_fault) == 0)
      return std::move(layout).picture();
  }
}

}  // namespace casebook::evidence
