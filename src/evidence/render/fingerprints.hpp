#pragma once

#include <span>
#include <string>
#include <vector>

#include "evidence/pack/pack.hpp"

namespace casebook::evidence {

/// A group of findings, and the frame at which it is reported; that may be null.
struct PlacedFinding {
  const Finding* finding = nullptr;
  const Frame* frame = nullptr;
  bool follow_on = false;
};

/// One for each, all different. They hold no address, thread, folder or line number, so they last
/// from run to run, and while other lines of the file change.
std::vector<std::string> fingerprints(const Pack& pack, std::span<const PlacedFinding> placed);

}  // namespace casebook::evidence
