#include <vector>

#include "harness/repro.hpp"
#include "harness/stream.hpp"
#include "workload.hpp"

int main(int argc, char** argv) {
  std::int64_t steps = 4;
  std::int64_t requests = 3;
  std::int64_t in_flight = 2;
  std::int64_t model_ms = 50;
  return harness::run_repro(
      argc, argv,
      {{"steps", &steps, 1, 16},
       {"requests", &requests, 1, kMaxBatch},
       {"in_flight", &in_flight, 1, 16},
       {"model_ms", &model_ms, 0, 100}},
      [&] {
        constexpr int kVocabulary = 100;
        harness::print_parameter("scores", harness::tuple(steps, requests, kVocabulary));
        harness::print_parameter("in_flight", in_flight);
        harness::print_parameter("model_ms", model_ms);
        harness::print_launch(dim3(requests), dim3(128));
        const harness::Stream stream;
        Server server(kVocabulary, std::vector<int>(steps, static_cast<int>(requests)),
                      stream.get());
        server.warm_up();
        server.serve(static_cast<int>(in_flight), static_cast<int>(model_ms));
        for (int step = 0; step < server.steps(); ++step) {
          harness::print_parameter(harness::text("first score of step ", step),
                                   server.scores(step)[0], ", expected ", server.expected(step)[0]);
        }
        return print_outcome(server.outcome());
      });
}
