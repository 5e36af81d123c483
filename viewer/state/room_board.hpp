#pragma once

#include <string>

#include "evidence/room/room.hpp"
#include "viewer/state/appearance.hpp"
#include "viewer/state/navigation.hpp"
#include "viewer/state/request.hpp"

namespace casebook::viewer {

/// What the window of a class shows: the learners, or one case. While presenting it shows no name.
class RoomBoard {
 public:
  /// With a case's name, it opens on that case, and waits there until someone begins it.
  RoomBoard(const Appearance& appearance, std::string case_name, bool spoilers);

  void show(evidence::Room room);
  /// `show_page` takes 0 for the learners, and from 1 the cases.
  void handle(const Request& request);

  const evidence::Room& room() const { return room_; }
  const Appearance& appearance() const { return appearance_; }
  bool shows_learners() const { return case_name_.empty() && !appearance_.presenting; }
  /// Null on the learners' page, and while nobody has begun the case.
  const evidence::CaseTally* tally() const;
  bool spoilers() const { return spoilers_; }
  bool quit_requested() const { return quit_requested_; }

  Scroll page_scroll;
  Scroll source_scroll;

 private:
  int page() const;
  void turn_to(int number);
  void keep_names_off_the_projector();

  evidence::Room room_;
  Appearance appearance_;
  std::string case_name_;  ///< by name, since cases come as learners begin them
  bool spoilers_;
  bool quit_requested_ = false;
};

}  // namespace casebook::viewer
