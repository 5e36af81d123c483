#include <cstddef>
#include <cstdint>
#include <vector>

#include "harness/repro.hpp"
#include "workload.hpp"

int main(int argc, char** argv) {
  std::int64_t context = 17;
  std::int64_t earlier_requests = 3;
  return harness::run_repro(
      argc, argv, {{"context", &context, 1, 1024}, {"earlier_requests", &earlier_requests, 0, 3}},
      [&] {
        harness::print_parameter("context", context);
        harness::print_parameter("earlier_requests", earlier_requests);
        harness::print_launch(dim3(1), dim3(32));

        const Request request(static_cast<int>(context), 0);
        const int pages = pages_for(request.length);
        const std::vector<int> table = harness::random_permutation<int>(pages);
        Pool pool(pages);
        for (int served = 1; served <= earlier_requests; ++served) {
          Request earlier(pages * kPageSize, served);
          if (served == 3) earlier.overflow();
          pool.store(earlier, table.data());
        }
        pool.store(request, table.data());

        const harness::DeviceBuffer query(request.query);
        const harness::DeviceBuffer length(std::vector<int>{request.length});
        const harness::DeviceBuffer device_table(table);
        const auto output = harness::DeviceBuffer<float>::poisoned(kHeadSize);
        paged_attention({pool.keys.data(), pool.values.data()},
                        {1, query.data(), length.data(), device_table.data(), pages},
                        output.data());
        harness::finish("attending");
        const auto describe = [](std::size_t i) { return harness::text("element ", i); };
        return harness::print_result(harness::differences(
            output.download(), request.attention_on_cpu(), describe, kTolerance));
      });
}
