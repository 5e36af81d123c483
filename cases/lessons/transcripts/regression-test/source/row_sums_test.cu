#include "row_sums.cuh"

struct Shape {
  int rows;
  int columns;
};

int main() {
  // The smallest failure, its neighbours, a second block, and the size that was reported.
  const Shape shapes[] = {{2, 1}, {2, 2}, {2, 3}, {129, 3}, {4096, 1001}};
  int failures = 0;
  for (const Shape shape : shapes) {
    const bool passed = count_wrong_rows(shape.rows, shape.columns) == 0;
    std::printf("%s %d x %d\n", passed ? "ok  " : "FAIL", shape.rows, shape.columns);
    if (!passed) ++failures;
  }
  return failures == 0 ? 0 : 1;
}
