#include <optional>
#include <string>

#include "harness/repro.hpp"
#include "harness/stream.hpp"
#include "workload.hpp"

namespace {

constexpr int kPlanes = 4;
constexpr int kColumns = 16;
constexpr int kDepth = 2;
constexpr int kSlices = 8;

bool report(const std::string& name, const harness::Outcome& outcome) {
  harness::print_parameter(name, outcome.differences.empty() ? "right" : "wrong");
  return outcome.differences.empty();
}

}  // namespace

// A model that runs its decoder at each step, and its encoder between two steps.
int main(int argc, char** argv) {
  std::int64_t decoder_rows = 6;
  std::int64_t encoder_rows = 40000;
  std::int64_t graph = 1;
  return harness::run_repro(
      argc, argv,
      {{"decoder_rows", &decoder_rows, 1, 100000},
       {"encoder_rows", &encoder_rows, 1, 100000},
       {"graph", &graph, 0, 1}},
      [&] {
        harness::print_parameter("decoder data", harness::tuple(kPlanes, decoder_rows, kColumns));
        harness::print_parameter("encoder data", harness::tuple(kPlanes, encoder_rows, kColumns));
        harness::print_parameter("indices", harness::tuple(kSlices, kDepth));
        harness::print_parameter("graph", graph);
        harness::print_launch(dim3(1), dim3(256));

        const harness::Stream stream;
        HostPool pool;
        Layer decoder({kPlanes, static_cast<int>(decoder_rows), kColumns}, kDepth, kSlices);
        const auto queue_decoder = [&] { decoder.queue(pool, stream.get()); };
        std::optional<Graph> captured;
        if (graph != 0) captured.emplace(stream.get(), queue_decoder);
        const auto step = [&](int number) {
          decoder.draw_indices(number);
          captured ? captured->replay() : queue_decoder();
          return decoder.outcome(harness::text("step ", number));
        };

        const bool first_is_right = report("step 1", step(1));
        const bool encoder_is_right =
            report("encoder", run_once({kPlanes, static_cast<int>(encoder_rows), kColumns}, kDepth,
                                       kSlices, pool, stream.get()));
        return print_outcome(step(2)) && first_is_right && encoder_is_right;
      });
}
