#pragma once

#include <memory>
#include <stdexcept>
#include <string>

#include "evidence/inspect/playback.hpp"
#include "testing/paths.hpp"

namespace casebook::evidence::inspect {

/// The recording that a case such as "case12" ships.
inline std::shared_ptr<const Playback> shipped_playback(const std::string& name) {
  for (const auto& entry : std::filesystem::directory_iterator(testing::source_dir() / "cases")) {
    if (entry.path().filename().string().starts_with(name + "_")) {
      return playback_of(load_pack(entry.path() / "evidence"));
    }
  }
  throw std::invalid_argument("there is no " + name);
}

}  // namespace casebook::evidence::inspect
