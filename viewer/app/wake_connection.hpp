#pragma once

#include "viewer/app/inbox.hpp"
#include "viewer/platform/window.hpp"

namespace casebook::viewer {

/// Lets other threads wake the window for just as long as there is one.
class WakeConnection {
 public:
  explicit WakeConnection(Inbox& inbox) : inbox_(inbox) { inbox_.set_wake(Window::wake); }
  ~WakeConnection() { inbox_.set_wake(nullptr); }
  WakeConnection(const WakeConnection&) = delete;
  WakeConnection& operator=(const WakeConnection&) = delete;

 private:
  Inbox& inbox_;
};

}  // namespace casebook::viewer
