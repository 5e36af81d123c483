#include "harness/repro.hpp"
#include "harness/stream.hpp"
#include "workload.hpp"

int main(int argc, char** argv) {
  std::int64_t width = 640;
  std::int64_t height = 360;
  std::int64_t decode_ms = 200;
  return harness::run_repro(
      argc, argv,
      {{"width", &width, 1, 16384},
       {"height", &height, 1, 16384},
       {"decode_ms", &decode_ms, 0, 1000}},
      [&] {
        harness::print_parameter("frame", harness::tuple(height, width));
        harness::print_parameter("decode_ms", decode_ms);
        harness::print_launch(dim3((width * height + 255) / 256), dim3(256));
        const harness::Stream stream;
        const auto run = [&](bool wait_first) {
          return run_flow(static_cast<int>(width), static_cast<int>(height), stream.get(),
                          static_cast<int>(decode_ms), wait_first);
        };
        const bool right_after_waiting = run(true).differences.empty();
        harness::print_parameter("result if the caller waits first",
                                 right_after_waiting ? "matches the CPU reference" : "wrong");
        return print_outcome(run(false)) && right_after_waiting;
      });
}
