#pragma once

#include <cstdint>

// The model's loader stores a matrix in whole tiles of this many rows.
inline constexpr int kTileRows = 8;

// Element (row, column) has the value scale * weights[row * columns + column].
struct QuantizedMatrix {
  const std::int8_t* weights;
  float scale;
  int rows;
  int columns;
};

// Multiplies the matrix by `batch` vectors of `columns` floats, which lie one after another.
// The product of vector v is the `rows` floats at output + v * output_stride, and nothing else is
// written: the output may be a slice of a wider array. All pointers are device pointers.
//
// Every size is at least 1. The vectors and the output each span at most a billion floats; the
// matrix may be larger.
void multiply(QuantizedMatrix matrix, const float* vectors, int batch, float* output,
              int output_stride);
