#pragma once

#include <cstdint>

// A key is 128 bytes, moved as 32 words.
inline constexpr int kKeyWords = 32;

// Slots are numbered through the pages: slot 0 is the first key of page 0.
struct KeyCache {
  std::uint32_t* words;
  int pages;
  int page_size;    // In keys.
  int page_stride;  // In words, from the start of one page to the start of the next.
};

// Copies key `row` of the batch to slot `slots[row]`, and changes nothing else. The scheduler gives
// each token a slot of its own. A batch has a fixed number of rows, and one that holds no token has
// slot -1. All pointers are device pointers. There are from 0 to a million rows, and the cache may
// fill the device.
void store_keys(KeyCache cache, const std::uint32_t* keys, const int* slots, int rows);
