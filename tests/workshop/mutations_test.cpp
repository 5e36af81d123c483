#include "workshop/judge/mutations.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <random>

namespace casebook::workshop {
namespace {

std::vector<std::string> mutated(std::string_view source) {
  std::vector<std::string> lines;
  for (const Mutant& mutant : mutants_of(source)) lines.push_back(mutant.becomes);
  return lines;
}

TEST(Mutations, DropEachConditionOfAGuard) {
  using ::testing::ElementsAre;
  EXPECT_THAT(mutated("if (a || f(b || c)) return;"),
              ElementsAre("if (false || f(b || c)) return;", "if (a || false) return;"));
  EXPECT_THAT(mutated("if (a && (b && c)) x = 1;"),
              ElementsAre("if (true && (b && c)) x = 1;", "if (a && true) x = 1;"));
  EXPECT_THAT(mutated("if (a) {\n  continue;\n}"), ElementsAre("if (false) {"));
}

TEST(Mutations, DropBarriersFencesWaitsAndFrees) {
  EXPECT_THAT(mutated("__syncwarp(mask());\n__threadfence_block();\n"
                      "check(cudaStreamWaitEvent(s, e));\nreturn cudaFreeAsync(p, s);\n"
                      "cudaEventDestroy(e);\ncudaMalloc(&p, 4);"),
              ::testing::ElementsAre("void();", "void();", "check(cudaError_t());",
                                     "return cudaError_t();", "cudaError_t();"));
}

TEST(Mutations, NarrowEachWideType) {
  EXPECT_THAT(mutated("std::int64_t{blockIdx.x} * 2;\nunsigned long long a;\nsize_t b;"),
              ::testing::ElementsAre("int(blockIdx.x) * 2;", "unsigned int a;", "unsigned b;"));
}

TEST(Mutations, ShiftComparisonsAndNothingThatLooksLikeOne) {
  EXPECT_THAT(mutated("a < b;\nc >= d;"), ::testing::ElementsAre("a <= b;", "c > d;"));
  EXPECT_THAT(mutated("#include <cstdint>\ntemplate <typename T>\nf<T>(a << 2, b >> 1, p->x);\n"
                      "k<<<1, 2>>>();  // a < b, int64_t\n\"a < b\";\n"
                      "if (status != cudaSuccess) return status;\nif constexpr (a) f();"),
              ::testing::IsEmpty());
}

TEST(Mutations, KeepEveryLineInItsPlaceWhateverTheText) {
  constexpr std::string_view pieces[] = {
      "if",   "(",    ")",     "{",       "}",        " < ",    ">", "&&", "||", "\n",
      "\r\n", "long", "std::", "int64_t", "cudaFree", "return", " ", "/*", "*/"};
  std::mt19937 random(1);
  std::size_t checked = 0;
  for (int round = 0; round < 3000; ++round) {
    std::string source;
    for (int piece = 0; piece < 16; ++piece) source += pieces[random() % std::size(pieces)];
    for (const Mutant& mutant : mutants_of(source)) {
      ASSERT_NE(mutant.text, source);
      ASSERT_EQ(std::count(mutant.text.begin(), mutant.text.end(), '\n'),
                std::count(source.begin(), source.end(), '\n'))
          << source;
      ++checked;
    }
  }
  EXPECT_GT(checked, 1000);
}

}  // namespace
}  // namespace casebook::workshop
