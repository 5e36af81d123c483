#include "simulator/runtime/streams/polling.hpp"

#include <sys/resource.h>

namespace casebook::simulator {
namespace {

constexpr unsigned most_refused_queries = 1024;
constexpr unsigned most_rests_between_queries = 12;

constexpr std::chrono::milliseconds work_that_counts_as_a_rest{10};

std::chrono::microseconds as_duration(const timeval& time) {
  return std::chrono::seconds(time.tv_sec) + std::chrono::microseconds(time.tv_usec);
}

}  // namespace

// Not by the clock, so that a busy machine changes nothing.
bool Polling::has_gone_on_long_enough() {
  rusage usage{};
  getrusage(RUSAGE_THREAD, &usage);
  const auto processor_time = as_duration(usage.ru_utime) + as_duration(usage.ru_stime);
  if (usage.ru_nvcsw != sleeps_before_ ||
      processor_time - processor_time_before_ >= work_that_counts_as_a_rest) {
    if (queries_ != 0) ++rests_;
    sleeps_before_ = usage.ru_nvcsw;
    processor_time_before_ = processor_time;
  }
  return ++queries_ > most_refused_queries || rests_ >= most_rests_between_queries;
}

}  // namespace casebook::simulator
