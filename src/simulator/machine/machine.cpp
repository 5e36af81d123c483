#include "simulator/machine/machine.hpp"

#include <algorithm>
#include <cfenv>
#include <cstdio>
#include <cstring>

#include "simulator/machine/decode.hpp"
#include "simulator/machine/fast_path/fast_path.hpp"
#include "simulator/machine/grid.hpp"
#include "simulator/machine/launch_stopped.hpp"

namespace casebook::simulator {
namespace {

constexpr std::uint64_t max_parameter_bytes = 32 * 1024;
constexpr std::size_t printf_buffer_bytes = 1 << 20;
constexpr std::uint64_t function_spacing = 16;

/// The host program may have changed the rounding mode, or switched subnormals off.
class DefaultFloatingPoint {
 public:
  DefaultFloatingPoint() {
    std::fegetenv(&hosts_);
    std::fesetenv(FE_DFL_ENV);
  }
  ~DefaultFloatingPoint() { std::fesetenv(&hosts_); }
  DefaultFloatingPoint(const DefaultFloatingPoint&) = delete;
  DefaultFloatingPoint& operator=(const DefaultFloatingPoint&) = delete;

 private:
  std::fenv_t hosts_{};
};

/// Drops each observer that turns out to ignore the event.
template <typename Tell>
void tell_each(std::vector<Observer*>& observers, Tell tell) {
  for (std::size_t place = 0; place < observers.size();) {
    Observer& observer = *observers[place];
    observer.has_ignored_it = false;
    tell(observer);
    if (observer.has_ignored_it) {
      observers.erase(observers.begin() + static_cast<std::ptrdiff_t>(place));
    } else {
      ++place;
    }
  }
}

}  // namespace

Machine::Machine()
    : kernel_parameters_(memory_.allocate(Allocation::Kind::parameters, max_parameter_bytes, {})),
      fast_path_(std::make_unique<fast_path::FastPath>()) {}

Machine::~Machine() = default;

Module& Machine::load(std::string ptx, const Module* linked_with) {
  return modules_.emplace_back(*this, std::move(ptx), linked_with);
}

Outcome Machine::run(const Launch& launch) {
  const DefaultFloatingPoint floating_point;
  decode(*launch.kernel);
  launch.kernel->module->pack_shared(*launch.kernel);
  if (launch.kernel->signature_bytes > max_parameter_bytes) {
    throw Unsupported("a kernel with over 32 KB of parameters");
  }
  kernel_parameters_.size = launch.kernel->signature_bytes;
  std::copy_n(launch.parameters.begin(),
              std::min(launch.parameters.size(), kernel_parameters_.size),
              kernel_parameters_.bytes);

  notify(&Observer::on_launch_begin, launch);
  if (may_take_fast_path(launch) && fast_path_->try_to_run(*this, launch)) {
    notify(&Observer::on_launch_end, launch, Outcome::completed);
    return Outcome::completed;
  }
  Grid grid(*this, launch);
  Outcome outcome = Outcome::completed;
  try {
    grid.run();
  } catch (const LaunchStopped& stopped) {
    outcome = stopped.outcome;
  }
  notify(&Observer::on_launch_end, launch, outcome);
  return outcome;
}

bool Machine::may_take_fast_path(const Launch& launch) const {
  __uint128_t threads = 1;
  for (const Index3& extent : {launch.shape.grid, launch.shape.block})
    threads *= std::uint64_t{extent[0]} * extent[1] * extent[2];
  const bool is_whole = !launch.only_block && launch.sample == nullptr;
  return fast_path_threads != 0 && threads >= fast_path_threads && is_whole && rivals == nullptr &&
         std::ranges::all_of(observers_, &Observer::allows_fast_path);
}

void Machine::print(std::string_view text) {
  printed_ += text;
  if (printed_.size() <= printf_buffer_bytes) return;
  std::fwrite(printed_.data(), 1, printed_.size(), stdout);
  printed_.clear();
}

void Machine::release(const Allocation& allocation, CallSite site) {
  memory_.release(allocation, std::move(site));
  notify(&Observer::on_release, allocation);
}

void Machine::add_observer(Observer& observer) {
  for (std::vector<Observer*>* all : {&observers_, &warp_sync_observers_, &watchers_})
    all->push_back(&observer);
  if (observer.sees_local_accesses()) local_observers_.push_back(&observer);
  if (!observer.sees_accesses()) return;
  access_observers_.of_the_rest.push_back(&observer);
  if (observer.sees_reads_of(evidence::Space::global))
    access_observers_.of_global_reads.push_back(&observer);
  if (observer.sees_reads_of(evidence::Space::shared))
    access_observers_.of_shared_reads.push_back(&observer);
}

void Machine::notify_warp_sync(const Warp& warp, std::span<const Strand> strands, LaneMask members,
                               LaneMask mask) {
  tell_each(warp_sync_observers_,
            [&](Observer& observer) { observer.on_warp_sync(warp, strands, members, mask); });
}

bool Machine::is_watched(const Warp& warp) {
  // Every observer is asked, since the question also tells it that the warp starts.
  bool watched = false;
  tell_each(watchers_, [&](Observer& observer) { watched |= observer.watches(warp); });
  return watched;
}

std::uint64_t Machine::register_function(Function& function) {
  functions_.push_back(&function);
  return address_space::functions.base + (functions_.size() - 1) * function_spacing;
}

Function* Machine::function_at(std::uint64_t address) const {
  const std::uint64_t offset = address - address_space::functions.base;
  const bool is_function =
      offset % function_spacing == 0 && offset / function_spacing < functions_.size();
  return is_function ? functions_[offset / function_spacing] : nullptr;
}

}  // namespace casebook::simulator
