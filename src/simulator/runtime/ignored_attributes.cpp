#include "simulator/runtime/ignored_attributes.hpp"

#include <fmt/format.h>

#include <span>
#include <string>

#include "evidence/function_name.hpp"
#include "simulator/machine/function.hpp"
#include "simulator/runtime/log_reporter.hpp"

namespace casebook::simulator {

void report_ignored_attributes(LogReporter& reporter, const Function& kernel,
                               const cudaLaunchConfig_t& config) {
  for (const cudaLaunchAttribute& attribute : std::span(config.attrs, config.numAttrs)) {
    if (attribute.id != cudaLaunchAttributeProgrammaticStreamSerialization ||
        attribute.val.programmaticStreamSerializationAllowed == 0) {
      continue;
    }
    // CUB asks for it on every device, for kernels that do their own waiting.
    const std::string name = evidence::qualified_name(kernel.name());
    if (name.starts_with("cub::") || name.starts_with("thrust::")) continue;
    reporter.report_partial(
        fmt::format("cudaLaunchAttributeProgrammaticStreamSerialization lets {} start before the "
                    "kernel ahead of it ends, and the simulator does not check that overlap.",
                    name));
  }
}

}  // namespace casebook::simulator
