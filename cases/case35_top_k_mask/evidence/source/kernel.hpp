#pragma once

// Copies each row of a row-major matrix to `masked`, with minus infinity in place of every logit
// that is below the row's k-th largest. So ties with that one all stay. A logit is from -1e30 to
// 1e30, or is minus infinity already; a row with fewer than k others is copied as it is.
//
// Both pointers are device memory, and the logits stay as they are. There are from 1 to 100,000
// rows and from 1 to 131,072 columns, with at most 2^25 logits in all. k is from 1 to `columns`.
//
// A search must do its counting with one RowCounter (block.cuh) for each row, made before its loop.
// Then a search that does not end is stopped, and cannot hold the GPU.
void top_k_mask(const float* logits, float* masked, int rows, int columns, int k);
