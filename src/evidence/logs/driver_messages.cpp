#include "evidence/logs/driver_messages.hpp"

#include <algorithm>
#include <map>
#include <utility>

namespace casebook::evidence {
namespace {

/// The message's backtrace may start deeper, within the runtime.
bool is_message_of_call(const Site& message, const Site& call) {
  if (message.api_error || !call.api_error || !message.title.starts_with("CUDA API Error:")) {
    return false;
  }
  const auto has_line = [](const Frame& frame) { return frame.line != 0; };
  const auto own = std::ranges::find_if(message.host_frames, has_line);
  const auto other = std::ranges::find_if(call.host_frames, has_line);
  if (own == message.host_frames.end()) return other == call.host_frames.end();
  return other != call.host_frames.end() && own->file == other->file && own->line == other->line;
}

}  // namespace

void join_driver_messages(std::vector<Finding>& findings) {
  using SharedSite = std::shared_ptr<const Site>;
  std::map<std::pair<SharedSite, SharedSite>, SharedSite> joined;  // A flood repeats its sites.
  // Backwards, since a call may have several messages.
  for (std::size_t next = findings.size(); next-- > 1;) {
    SharedSite& message = findings[next - 1].site;
    const SharedSite& call = findings[next].site;
    if (!is_message_of_call(*message, *call)) continue;
    SharedSite& known = joined[{message, call}];
    if (!known) {
      Site site = *message;
      site.api_error = call->api_error;
      known = std::make_shared<const Site>(std::move(site));
    }
    message = known;
  }
}

}  // namespace casebook::evidence
