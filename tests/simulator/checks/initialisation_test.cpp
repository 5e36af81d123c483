#include <gmock/gmock.h>

#include <algorithm>
#include <random>

#include "simulator/checks/checked_kernel.hpp"
#include "simulator/checks/initialisation/written_bytes.hpp"

namespace casebook::testing {
namespace {

using evidence::Access;
constexpr auto unwritten = CheckedKernel::Buffer::unwritten;
constexpr std::string_view add_up_word = "ld.global.u32 %r1, [%mine]; add.u32 %r2, %r1, 1;";

TEST(Initialisation, FindsTheOneByteThatIsMissing) {
  CheckedKernel kernel(add_up_word, unwritten);
  kernel.host_access(kernel.buffer, Access::write, 0, 127);
  ASSERT_EQ(kernel.check(), "uninitialized@0 ");
  EXPECT_EQ(kernel.findings[0].thread, (evidence::Index3{31, 0, 0}));
  EXPECT_THAT(kernel.story(), ::testing::HasSubstr("reads byte 127 of the allocation"));
  kernel.host_access(kernel.buffer, Access::write, 127, 1);
  EXPECT_EQ(kernel.check(), "");
}

TEST(Initialisation, ACopyWithinTheDeviceCarriesTheHoles) {
  CheckedKernel kernel(add_up_word);
  const simulator::Allocation& source =
      kernel.machine.memory().allocate(simulator::Allocation::Kind::device, 128, {});
  kernel.host_access(source, Access::write, 4, 124);
  kernel.host_access(kernel.buffer, Access::write, 0, 128, &source);
  EXPECT_THAT(kernel.findings, ::testing::IsEmpty());
  ASSERT_EQ(kernel.check(), "uninitialized@0 ");
  EXPECT_EQ(kernel.findings[0].address, kernel.buffer.base);
}

TEST(Initialisation, AnAtomicSumNeedsAStartingValue) {
  EXPECT_EQ(CheckedKernel("atom.global.add.u32 %r1, [%words], 1;", unwritten).check(1),
            "uninitialized@0 ");
  EXPECT_EQ(CheckedKernel("atom.global.exch.b32 %r1, [%words], 1;", unwritten).check(1), "");
}

TEST(Initialisation, PaddingMayBeCopiedButNotComputedWith) {
  const std::string load = R"(
    st.global.u64 [%words], 1;
    st.global.u32 [%words+8], 2;
    ld.global.u32 %r1, [%words+12];)";
  EXPECT_EQ(CheckedKernel(load + "st.global.u32 [%words+28], %r1;", unwritten).check(1), "");
  EXPECT_EQ(CheckedKernel(load + "add.u32 %r2, %r1, 1;", unwritten).check(1), "uninitialized@0 ");
}

TEST(Initialisation, AMissingLastElementIsNoPadding) {
  CheckedKernel kernel("st.global.u32 [%mine], 1;", unwritten);
  EXPECT_EQ(kernel.check(31), "");
  kernel.host_access(kernel.buffer, Access::read, 0, 124);
  EXPECT_THAT(kernel.findings, ::testing::IsEmpty());
  kernel.host_access(kernel.buffer, Access::read, 0, 128);
  ASSERT_EQ(kernel.findings.size(), 1);
  EXPECT_EQ(kernel.findings[0].address, kernel.buffer.base + 124);
}

TEST(WrittenBytes, AgreesWithAPlainListOfFlags) {
  constexpr std::size_t size = 300;
  std::mt19937 random(2);
  for (int trial = 0; trial < 50; ++trial) {
    simulator::WrittenBytes bytes(size);
    std::vector<char> flags(size);
    for (int step = 0; step < 20; ++step) {
      const std::size_t length = random() % (size + 1);
      const std::size_t to = random() % (size - length + 1);
      const std::size_t from = random() % (size - length + 1);
      if (random() % 2 == 0) {
        bytes.mark(to, to + length);
        std::fill_n(flags.data() + to, length, 1);
      } else {
        bytes.copy(to, bytes, from, length);
        const std::vector<char> before = flags;
        std::copy_n(before.data() + from, length, flags.data() + to);
      }
      ASSERT_EQ(bytes.count(), std::count(flags.begin(), flags.end(), 1));
      const auto gap = bytes.first_gap(from, size);
      ASSERT_EQ(gap ? gap->begin : size,
                std::find(flags.data() + from, flags.data() + size, 0) - flags.data());
    }
  }
}

}  // namespace
}  // namespace casebook::testing
