#pragma once

// Stores the sum of `count` values, 0 if there are none, in `*total`. Both pointers are device
// memory. The order of the additions is free.
void sum_values(const int* values, int count, int* total);
