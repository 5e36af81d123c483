#include "simulator/support/ptx_kernel.hpp"

#include <fmt/format.h>

#include <cstring>

namespace casebook::testing {

PtxKernel::PtxKernel(std::string_view fragment, std::string_view preamble)
    : buffer(machine.memory().allocate(simulator::Allocation::Kind::device, word_count * 4, {})) {
  simulator::Module& module = machine.load(fmt::format(R"(
    .version 8.0
    .target sm_75
    .address_size 64
    {}
    .visible .entry kernel(.param .u64 buffer) {{
      .reg .pred %p<10>;
      .reg .b16 %h<10>;
      .reg .b32 %r<20>, %thread, %block, %number;
      .reg .f32 %f<10>;
      .reg .b64 %rd<20>, %words, %mine;
      ld.param.u64 %words, [buffer];
      mov.u32 %thread, %tid.x;
      mov.u32 %block, %ctaid.x;
      mov.u32 %number, %ntid.x;
      mad.lo.u32 %number, %block, %number, %thread;
      mad.wide.u32 %mine, %number, 4, %words;
      {}
    }}
    .file 1 "kernel.cu")",
                                                       preamble, fragment));
  launch.kernel = module.function("kernel");
  launch.budget = 1'000'000;
  launch.parameters.resize(sizeof buffer.base);
  std::memcpy(launch.parameters.data(), &buffer.base, sizeof buffer.base);
}

simulator::Outcome PtxKernel::run(std::uint32_t threads, std::uint32_t blocks) {
  launch.shape = {.grid = {blocks, 1, 1}, .block = {threads, 1, 1}};
  return machine.run(launch);
}

std::vector<std::uint32_t> PtxKernel::words(std::size_t count) const {
  const auto* first = reinterpret_cast<const std::uint32_t*>(buffer.bytes);
  return {first, first + count};
}

}  // namespace casebook::testing
