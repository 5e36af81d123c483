#pragma once

#include <vector>

#include "evidence/pack/pack.hpp"

namespace casebook::evidence {

/// One file, before and after a fix. Either is null for a file that came or went.
struct SnapshotPair {
  const SourceFile* before = nullptr;
  const SourceFile* after = nullptr;
};

/// By their paths. A fixed file may also lie elsewhere or have another name, as `blur.fixed.cu`.
/// A file has come or gone only if both packs hold all that their builds read.
std::vector<SnapshotPair> pair_snapshots(const Pack& before, const Pack& after);

}  // namespace casebook::evidence
