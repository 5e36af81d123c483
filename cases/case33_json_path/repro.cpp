#include <cstdint>

#include "harness/repro.hpp"
#include "workload.hpp"

int main(int argc, char** argv) {
  std::int64_t rows = 100;
  std::int64_t posts = 10;
  std::int64_t fanout = 1;
  return harness::run_repro(
      argc, argv,
      {{"rows", &rows, 1, 100'000}, {"posts", &posts, 1, 21}, {"fanout", &fanout, 1, 20}}, [&] {
        harness::print_parameter("path", "$..post.likes");
        harness::print_parameter("rows", rows);
        harness::print_parameter("posts in the busiest row", posts);
        harness::print_parameter("fanout", fanout);
        harness::print_launch(dim3((rows + 63) / 64), dim3(64));
        return harness::print_outcome(run_query(
            "the forum",
            forum(static_cast<int>(rows), static_cast<int>(posts), static_cast<int>(fanout))));
      });
}
