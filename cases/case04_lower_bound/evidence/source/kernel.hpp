#pragma once

// A device array of indices whose type is chosen at run time.
struct IndexColumn {
  void* data;
  int width;  // Bytes an index: 4 or 8.
};

// One thread a needle.
inline constexpr int kSearchThreads = 64;

inline int search_blocks(int needles) { return (needles + kSearchThreads - 1) / kSearchThreads; }

// For each of `count` needles, writes the first place in the sorted haystack whose value is not
// less than it, or `size` if there is none. Both arrays are on the device. There are from 1 to 100
// million needles. The haystack may have any size, so a search cannot afford to read all of it.
void find_lower_bounds(const int* haystack, int size, const int* needles, int count,
                       IndexColumn places);
