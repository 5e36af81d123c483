// Takes its sizes as arguments and judges its own result, so that a shell can shrink it.
#include "row_sums.cuh"

int main(int argc, char** argv) {
  const int rows = argc == 3 ? std::atoi(argv[1]) : 0;
  const int columns = argc == 3 ? std::atoi(argv[2]) : 0;
  if (rows < 1 || columns < 1) {
    std::fputs("usage: repro ROWS COLUMNS, each at least 1\n", stderr);
    return 2;
  }
  const int wrong = count_wrong_rows(rows, columns);
  std::printf("wrong rows = %d\n", wrong);
  return wrong == 0 ? 0 : 1;
}
