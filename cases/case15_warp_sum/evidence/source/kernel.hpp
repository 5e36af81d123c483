#pragma once

// Stores the sum of `count` values, 0 if there are none, in `*total`. Both pointers are device
// memory. `count` is at most 2^30, and an int holds the sum in any order of the additions.
// The device does the work, and more than one warp shares an array of 100,000 values or more.
void sum_values(const int* values, int count, int* total);
