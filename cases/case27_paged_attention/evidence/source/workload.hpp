#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <vector>

#include "harness/compare.hpp"
#include "harness/data.hpp"
#include "kernel.hpp"

inline constexpr harness::Tolerance kTolerance{1e-4, 1e-4};

inline int pages_for(int tokens) { return (tokens + kPageSize - 1) / kPageSize; }

// A request as the host knows it.
struct Request {
  Request(int length, std::uint64_t seed)
      : length(length),
        query(harness::random_values(kHeadSize, -1.0F, 1.0F, 3 * seed)),
        keys(harness::random_values(length * kHeadSize, -1.0F, 1.0F, 3 * seed + 1)),
        values(harness::random_values(length * kHeadSize, -1.0F, 1.0F, 3 * seed + 2)) {}

  // As when a model's activations leave the range of their type.
  void overflow() {
    for (std::size_t i = 0; i < values.size(); ++i) {
      keys[i] = values[i] = i % 2 == 0 ? std::numeric_limits<float>::infinity()
                                       : std::numeric_limits<float>::quiet_NaN();
    }
  }

  std::vector<float> attention_on_cpu() const {
    std::vector<double> weights(length);
    for (int i = 0; i < length * kHeadSize; ++i) {
      weights[i / kHeadSize] += double{query[i % kHeadSize]} * keys[i];
    }
    const double peak = *std::max_element(weights.begin(), weights.end());
    double total = 0;
    for (double& weight : weights) {
      weight = std::exp(weight - peak);
      total += weight;
    }
    std::vector<float> output;
    for (int element = 0; element < kHeadSize; ++element) {
      double sum = 0;
      for (int token = 0; token < length; ++token) {
        sum += weights[token] * values[token * kHeadSize + element];
      }
      output.push_back(static_cast<float>(sum / total));
    }
    return output;
  }

  int length;
  std::vector<float> query;
  std::vector<float> keys;    // [token][kHeadSize]
  std::vector<float> values;  // [token][kHeadSize]
};

// The server's cache, as cudaMalloc returns it.
struct Pool {
  explicit Pool(int pages)
      : keys(harness::DeviceBuffer<float>::uninitialized(pages * kPageFloats)),
        values(harness::DeviceBuffer<float>::uninitialized(pages * kPageFloats)) {}

  // Puts the request's tokens in the pages that `table` names.
  void store(const Request& request, const int* table) {
    for (int first = 0; first < request.length; first += kPageSize) {
      const int tokens = std::min(kPageSize, request.length - first);
      const int start = table[first / kPageSize] * kPageFloats;
      const auto key = request.keys.begin() + first * kHeadSize;
      keys.upload({key, key + tokens * kHeadSize}, start);

      std::vector<float> by_element(kPageFloats);
      for (int i = 0; i < tokens * kHeadSize; ++i) {
        by_element[i % kHeadSize * kPageSize + i / kHeadSize] =
            request.values[first * kHeadSize + i];
      }
      constexpr std::size_t kPitch = kPageSize * sizeof(float);
      harness::check(cudaMemcpy2D(values.data() + start, kPitch, by_element.data(), kPitch,
                                  tokens * sizeof(float), kHeadSize, cudaMemcpyHostToDevice),
                     "storing values");
    }
  }

  harness::DeviceBuffer<float> keys;
  harness::DeviceBuffer<float> values;
};
