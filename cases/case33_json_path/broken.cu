#include "kernel.hpp"

constexpr int kThreads = 64;

__device__ bool opens(char c) { return c == '{' || c == '['; }
__device__ bool closes(char c) { return c == '}' || c == ']'; }

// Reads `"key":`, undoing its escapes. An element of a list gets the empty key.
__device__ void read_key(const char*& at, char* key) {
  if (*at == '"') {
    for (++at; *at != '"'; ++at) {
      if (*at == '\\') ++at;
      *key++ = *at;
    }
    at += 2;
  }
  *key = '\0';
}

__device__ int read_number(const char*& at) {
  int number = 0;
  for (; *at >= '0' && *at <= '9'; ++at) number = 10 * number + (*at - '0');
  return number;
}

__device__ bool is_same(const char* key, const char* name) {
  for (; *key == *name; ++key, ++name) {
    if (*key == '\0') return true;
  }
  return false;
}

// Reads one object or list, and returns the sum of what the path selects in it.
__device__ std::int64_t sum_in(const char*& at, Path path, bool is_parent, int depth) {
  if (depth > kMaxDepth) return kRejected;
  std::int64_t sum = 0;
  for (++at; !closes(*at);) {
    if (*at == ',') ++at;
    char key[kKeySize];
    read_key(at, key);
    if (opens(*at)) {
      const std::int64_t inner = sum_in(at, path, is_same(key, path.parent), depth + 1);
      if (inner == kRejected) return kRejected;
      sum += inner;
    } else {
      const int number = read_number(at);
      if (is_parent && is_same(key, path.child)) sum += number;
    }
  }
  ++at;
  return sum;
}

// One thread for each document.
__global__ void sum_documents(Documents documents, Path path, std::int64_t* sums) {
  const int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= documents.rows) return;
  const char* at = documents.text + documents.starts[row];
  sums[row] = sum_in(at, path, false, 1);
}

void sum_at_path(Documents documents, Path path, std::int64_t* sums) {
  const int blocks = (documents.rows + kThreads - 1) / kThreads;
  sum_documents<<<blocks, kThreads>>>(documents, path, sums);
}
