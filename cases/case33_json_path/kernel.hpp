#pragma once

#include <cstdint>

// A key has from 1 to 63 characters, once its escapes are undone.
inline constexpr int kKeySize = 64;
// The most objects and lists that may be open at one place. `{"a":[1]}` has two.
inline constexpr int kMaxDepth = 64;
inline constexpr std::int64_t kRejected = -1;

// A column of 1 to a million documents. Each is an object or a list, in valid JSON with no white
// space. Its values are objects, lists, and whole numbers from 0 to 999,999,999. The only escapes
// in its keys are \" and \\. The text may fill the device.
struct Documents {
  const char* text;
  const std::int64_t* starts;  // Where each document begins in `text`.
  int rows;
};

// `$..parent.child`: each member `child` of each object that is itself a member `parent`, wherever
// that stands. Both are keys with their escapes undone, and end in a zero.
struct Path {
  const char* parent;
  const char* child;
};

// Sets sums[row] to the sum of the numbers that the path selects in that document, or to kRejected
// if the document goes beyond kMaxDepth. All pointers are device pointers.
void sum_at_path(Documents documents, Path path, std::int64_t* sums);
