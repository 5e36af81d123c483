// A .cu file because nvcc knows where Thrust is. Leaving out its CUDA back end saves most of the
// compile time.
#define THRUST_DEVICE_SYSTEM THRUST_DEVICE_SYSTEM_CPP

#include <thrust/binary_search.h>
#include <thrust/execution_policy.h>

#include "reference.hpp"

std::vector<std::int64_t> thrust_lower_bounds(const std::vector<int>& haystack,
                                              const std::vector<int>& needles) {
  std::vector<std::int64_t> places(needles.size());
  thrust::lower_bound(thrust::host, haystack.begin(), haystack.end(), needles.begin(),
                      needles.end(), places.begin());
  return places;
}
