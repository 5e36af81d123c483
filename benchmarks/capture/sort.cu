// With the argument `sort`, sorts a million keys: by Thrust under nvcc, and else by std::sort.
#include <algorithm>
#include <cstdio>
#include <string>
#include <vector>

#ifdef __CUDACC__
#include <thrust/device_vector.h>
#include <thrust/sort.h>

void sort_keys(std::vector<int>& keys) {
  thrust::device_vector<int> on_device = keys;
  thrust::sort(on_device.begin(), on_device.end());
  thrust::copy(on_device.begin(), on_device.end(), keys.begin());
}
#else
void sort_keys(std::vector<int>& keys) { std::sort(keys.begin(), keys.end()); }
#endif

int main(int argc, char** argv) {
  std::vector<int> keys(argc > 1 && std::string(argv[1]) == "sort" ? 1'000'000 : 0);
  unsigned state = 1;
  for (int& key : keys) key = static_cast<int>(state = state * 1664525 + 1013904223);
  sort_keys(keys);
  unsigned checksum = 0;
  for (const int key : keys) checksum = checksum * 31 + static_cast<unsigned>(key);
  std::printf("checksum %u\n", checksum);
}
