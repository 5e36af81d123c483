#pragma once

inline constexpr int kNoToken = -1;

// There are from 1 to 100,000 rows and from 1 to 262,144 tokens, with at most 2^26 probabilities
// in all. The probabilities are whatever the model gave: a row need not add up to 1.
struct Batch {
  int rows;
  int vocabulary;
  const float* probabilities;  // [row][token]
  const float* uniforms;       // [row], random numbers from 0 up to 1
};

struct Draw {
  int token;
  float probability;
};

// Draws a token from each row. Only tokens whose probability is above 0 are eligible. The draw is
// the first at which their running sum exceeds the row's random number, or the last of them if the
// sum falls short. A row from which nothing can be drawn gets {kNoToken, 0}. All pointers are
// device memory, and only `draws` is written.
void sample_tokens(Batch batch, Draw* draws);
