#pragma once

// One thread an output.
inline constexpr int kThreads = 128;

inline int blocks_for(int count) { return (count + kThreads - 1) / kThreads; }

// Writes steps[i] = values[i + 1] - values[i]: one output fewer than the `count` values, of which
// there are at least two. Both arrays are on the device.
void adjacent_difference(const int* values, int* steps, int count);
