#pragma once

#include <cstdint>
#include <vector>

// What the real thrust::lower_bound gives, on the CPU.
std::vector<std::int64_t> thrust_lower_bounds(const std::vector<int>& haystack,
                                              const std::vector<int>& needles);
