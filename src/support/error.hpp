#pragma once

#include <stdexcept>

namespace casebook {

/// Bad usage or unreadable input: exit code 2. The message names the cause for the user.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// This machine cannot do the job (no nvcc, no device, a full disk): exit code 3.
class EnvironmentError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace casebook
