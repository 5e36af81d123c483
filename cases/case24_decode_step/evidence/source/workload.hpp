#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <numeric>
#include <string>
#include <vector>

#include "harness/compare.hpp"
#include "harness/data.hpp"
#include "harness/outcome.hpp"
#include "kernel.hpp"
#include "model.hpp"

// A decoder, and a number of steps for it, each with requests and scores of its own.
class Server {
 public:
  // `sizes` holds the number of requests in each step.
  Server(int vocabulary, const std::vector<int>& sizes, cudaStream_t stream, std::uint64_t seed = 1)
      : vocabulary_(vocabulary),
        stream_(stream),
        logits_(counting(vocabulary * vocabulary)),
        scores_(harness::DeviceBuffer<float>::poisoned(
            std::accumulate(sizes.begin(), sizes.end(), 0) * vocabulary)),
        decoder_(create_decoder(logits_.data(), vocabulary, stream)) {
    harness::Random random(seed);
    for (const int size : sizes) {
      std::vector<Request>& batch = batches_.emplace_back(size);
      for (Request& request : batch) {
        request = {random.between(0, vocabulary - 1), static_cast<float>(random.between(1, 8)) / 4};
      }
      starts_.push_back(starts_.back() + batch.size() * vocabulary);
    }
    harness::finish("starting a server");
  }

  // A kernel's first launch loads its code, which can wait for the whole device.
  void warm_up() {
    run_model(0, stream_);
    queue(0);
    harness::finish("warming up");
    scores_.poison();
    harness::finish("warming up");
  }

  // The batch is a temporary, as it is in a server.
  void queue(int step) const {
    decode_step(decoder_.get(), std::vector<Request>(batches_[step]),
                scores_.data() + starts_[step]);
  }

  // Runs every step, and waits for the stream after each `in_flight` of them. The model runs once
  // before each such group.
  void serve(int in_flight, int model_milliseconds) const {
    for (int step = 0; step < steps(); ++step) {
      if (step % in_flight == 0) run_model(model_milliseconds, stream_);
      queue(step);
      if ((step + 1) % in_flight == 0) harness::check(cudaStreamSynchronize(stream_), "decoding");
    }
    harness::finish("decoding");
  }

  int steps() const { return static_cast<int>(batches_.size()); }

  std::vector<float> scores(int step) const {
    return scores_.download(starts_[step], starts_[step + 1] - starts_[step]);
  }

  std::vector<float> expected(int step) const {
    std::vector<float> scores;
    for (const Request& request : batches_[step]) {
      for (int token = 0; token < vocabulary_; ++token) {
        scores.push_back(static_cast<float>(request.token * vocabulary_ + token + 1) /
                         request.temperature);
      }
    }
    return scores;
  }

  // Of the first step that is wrong, if one is.
  harness::Outcome outcome() const {
    for (int step = 0; step < steps(); ++step) {
      const auto describe = [&](std::size_t i) {
        return harness::text("step ", step, ", request ", i / vocabulary_, ", score ",
                             i % vocabulary_);
      };
      const std::string differences =
          harness::differences(scores(step), expected(step), describe, {0, 1e-6});
      if (differences.empty()) continue;
      return {harness::text(steps(), " steps with a vocabulary of ", vocabulary_), differences};
    }
    return {};
  }

 private:
  struct Destroy {
    void operator()(Decoder* decoder) const {
      if (!harness::device_lost) destroy_decoder(decoder);
    }
  };

  // 1, 2, 3 and so on, so that a score tells which logit it came from.
  static std::vector<float> counting(std::size_t count) {
    std::vector<float> values(count);
    std::iota(values.begin(), values.end(), 1);
    return values;
  }

  int vocabulary_;
  cudaStream_t stream_;
  harness::DeviceBuffer<float> logits_;
  harness::DeviceBuffer<float> scores_;
  std::unique_ptr<Decoder, Destroy> decoder_;
  std::vector<std::vector<Request>> batches_;
  std::vector<std::size_t> starts_{0};
};
