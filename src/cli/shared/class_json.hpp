#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "evidence/room/room.hpp"
#include "workshop/class/entry.hpp"
#include "workshop/class/hand_in.hpp"

// What a class's commands print under --json. Scripts depend on these fields: add, but never
// rename.
namespace casebook::cli {

void print_membership_json(const std::optional<workshop::Entry>& entry);
void print_hand_in_json(const std::filesystem::path& zip, const workshop::HandedIn& handed);
/// On one line, so that --watch gives JSON Lines.
std::string room_as_json(const evidence::Room& room);

}  // namespace casebook::cli
