// The checks and the trace know an instruction by what it does, however it is spelt.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <concepts>

#include "simulator/checks/checked_kernel.hpp"
#include "simulator/support/row_names.hpp"

// This program is built as the observers are, so what it cannot see, they cannot.
#ifdef CASEBOOK_SEES_PTX_SYNTAX
#error "casebook_ptx has become a public dependency of the machine or the checks."
#endif
static_assert(!std::equality_comparable<casebook::simulator::DisplayName>);

namespace casebook::testing {
namespace {

std::vector<std::string> global_loads() {
  std::vector<std::string> loads{"ld.global.nc", "ld.global.cg", "ld.global.nc.L2::128B"};
  for (const std::string& name : row_names(simulator::Opcode::load))
    loads.push_back(name + ".global");
  return loads;
}

TEST(EveryLoad, IncludesThoseOfTheTables) {
  EXPECT_THAT(global_loads(), ::testing::IsSupersetOf({"ld.global", "ldu.global"}));
}

TEST(EveryLoad, RacesAsARead) {
  for (const std::string& load : global_loads()) {
    SCOPED_TRACE(load);
    CheckedKernel kernel(fmt::format(R"(
      setp.lt.u32 %p0, %thread, 32;
      .loc 1 1 0
      @%p0 {}.u32 %r1, [%words];
      setp.eq.u32 %p0, %thread, 32;
      .loc 1 2 0
      @%p0 st.global.u32 [%words], 1;)",
                                     load));
    ASSERT_EQ(kernel.check(64), "race@2 ");
    EXPECT_EQ(kernel.findings[0].site->related.at(0).access, evidence::Access::read);
  }
}

TEST(EveryLoad, MustNotReadUnwrittenMemory) {
  for (const std::string& load : global_loads()) {
    CheckedKernel kernel(
        fmt::format(".loc 1 1 0\n {}.u32 %r1, [%words]; add.u32 %r1, %r1, 1;", load),
        CheckedKernel::Buffer::unwritten);
    EXPECT_EQ(kernel.check(1), "uninitialized@1 ") << load;
  }
}

TEST(Printf, UsesTheBytesOfItsString) {
  CheckedKernel kernel(R"({
      .param .u64 format;
      .param .u64 arguments;
      st.param.u64 [format], %words;
      st.param.u64 [arguments], 0;
      .loc 1 1 0
      call vprintf, (format, arguments);
    })",
                       CheckedKernel::Buffer::unwritten,
                       ".extern .func vprintf(.param .u64 format, .param .u64 arguments);");
  EXPECT_EQ(kernel.check(1), "uninitialized@1 ");
}

}  // namespace
}  // namespace casebook::testing
