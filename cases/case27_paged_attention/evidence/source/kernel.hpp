#pragma once

inline constexpr int kHeadSize = 32;
inline constexpr int kPageSize = 16;  // In tokens.
inline constexpr int kPageFloats = kPageSize * kHeadSize;
inline constexpr int kMaxContext = 1024;

// The keys and values of all requests. It belongs to the server, and may fill the device.
struct PagedCache {
  const float* keys;    // [page][slot][kHeadSize]
  const float* values;  // [page][kHeadSize][slot]
};

// Token t of a request is in slot t % kPageSize of the page that entry t / kPageSize of its table
// names. Requests that begin alike may share pages.
struct Batch {
  int requests;            // From 1 to 100,000.
  const float* queries;    // [request][kHeadSize], already scaled
  const int* lengths;      // [request], each from 1 to kMaxContext
  const int* page_tables;  // [request][table_width]
  int table_width;         // At most kMaxContext / kPageSize.
};

// One step of decoding. Row r of `output` ([request][kHeadSize]) becomes the sum of the values of
// request r's tokens, weighted by the softmax of query . key over those tokens. Those products are
// finite. A value that is not finite shows in the sum as it would on a CPU, since the server looks
// for that. All pointers are device memory, and only `output` is written.
void paged_attention(PagedCache cache, Batch batch, float* output);
