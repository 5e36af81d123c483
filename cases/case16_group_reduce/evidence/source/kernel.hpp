#pragma once

// For each row of a row-major matrix of finite values, stores a column that holds the row's
// largest value. Both pointers are device memory, and `rows` and `columns` are from 1 to 2^24.
// The caller tunes the search: its blocks have `warps` warps, which is 1, 2, 4, 8, 16 or 32.
void row_argmax(const float* values, int* peak_columns, int rows, int columns, int warps);
