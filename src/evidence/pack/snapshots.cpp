#include "evidence/pack/snapshots.hpp"

#include <algorithm>

#include "evidence/file_name.hpp"

namespace casebook::evidence {

std::vector<SnapshotPair> pair_snapshots(const Pack& before, const Pack& after) {
  std::vector<SnapshotPair> pairs;
  pairs.reserve(before.sources.size());
  for (const SourceFile& source : before.sources) pairs.push_back({&source});
  std::vector<const SourceFile*> unpaired;
  unpaired.reserve(after.sources.size());
  for (const SourceFile& source : after.sources) unpaired.push_back(&source);

  const auto pair_where = [&](const auto& are_one) {
    for (SnapshotPair& pair : pairs) {
      if (pair.after != nullptr) continue;
      const auto found = std::ranges::find_if(unpaired, [&](const SourceFile* other) {
        return are_one(pair.before->name, other->name);
      });
      if (found == unpaired.end()) continue;
      pair.after = *found;
      unpaired.erase(found);
    }
  };
  const auto is_compiled = [](const Pack& pack, const std::filesystem::path& name) {
    return pack.recipe ? std::ranges::count(pack.recipe->sources, name) != 0
                       : pack.sources.size() == 1;
  };
  using Name = const std::string&;
  pair_where([](Name one, Name other) { return one == other; });
  pair_where([](Name one, Name other) { return base_name(one) == base_name(other); });
  pair_where([&](Name one, Name other) {
    return is_compiled(before, one) && is_compiled(after, other) &&
           std::filesystem::path(one).extension() == std::filesystem::path(other).extension();
  });

  if (before.recipe && after.recipe) {
    for (const SourceFile* const added : unpaired) pairs.push_back({nullptr, added});
  } else {
    std::erase_if(pairs, [](const SnapshotPair& pair) { return pair.after == nullptr; });
  }
  return pairs;
}

}  // namespace casebook::evidence
