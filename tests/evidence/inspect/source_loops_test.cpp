#include "evidence/inspect/source_loops.hpp"

#include <gmock/gmock.h>

#include <random>

namespace casebook::evidence::inspect {
namespace {

using ::testing::ElementsAre;

TEST(SourceLoops, HaveTheLinesOfTheirHeadingAndTheirBody) {
  EXPECT_THAT(find_loops("for (int i = 0;\n"                  // 1
                         "     i < n; ++i) {\n"               // 2
                         "  while (more()) take();\n"         // 3
                         "  do {\n"                           // 4
                         "    step();  // for (;;) {\n"       // 5
                         "  } while (again);\n"               // 6
                         "}\n"                                // 7
                         "#define EACH for (;;) \\\n"         // 8
                         "  while (1)\n"                      // 9
                         "for (;;)\n"                         // 10
                         "  if (a) b = {1, 2};\n"             // 11
                         "  else for (;;) puts(\"do {\");\n"  // 12
                         "after();\n"),
              ElementsAre(SourceLoop{1, 2, 7}, SourceLoop{3, 3, 3}, SourceLoop{4, 4, 6},
                          SourceLoop{10, 10, 12}, SourceLoop{12, 12, 12}));
}

TEST(SourceLoops, ALoopWithNoBodyIsNotTheEndOfADo) {
  EXPECT_THAT(find_loops("while (atomicCAS(lock, 0, 1));\nwork();"),
              ElementsAre(SourceLoop{1, 1, 1}));
}

TEST(SourceLoops, LieWithinAnyText) {
  const std::array words{"for", "while", "do", "if", "else", "(", ")", "{", "}", ";", "x", "\n"};
  std::mt19937 random(7);
  for (int round = 0; round < 300; ++round) {
    std::string text;
    for (int i = 0; i < 40; ++i) text.append(words[random() % words.size()]).append(" ");
    for (const SourceLoop& loop : find_loops(text)) {
      EXPECT_LE(loop.first, loop.last) << text;
      EXPECT_LE(loop.last, 1 + std::count(text.begin(), text.end(), '\n')) << text;
    }
  }
}

}  // namespace
}  // namespace casebook::evidence::inspect
