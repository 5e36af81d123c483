#pragma once

// A column of lists. List s holds the elements from offsets[s] up to, but not including,
// offsets[s + 1]. The offsets are never negative and never decrease. A slice of a longer column
// does not begin at 0.
struct Lists {
  const int* offsets;  // On the device: segments + 1 of them.
  int segments;        // From 1 to 100,000.
  int elements;        // offsets[segments] - offsets[0], from 1 to 100,000.
};

// Queues work on the default stream that gives each element the number of its list, from 0.
// `labels` is a device array of `lists.elements`.
void label_segments(Lists lists, int* labels);
