#include "evidence/recording/stored.hpp"

#include <fmt/format.h>

#include <mutex>

#include "evidence/recording/file.hpp"
#include "support/error.hpp"

namespace casebook::evidence::recording {

struct Stored::State {
  std::string file;
  std::string name;
  std::mutex mutex;
  std::shared_ptr<const Recording> recording;
};

Stored::Stored(std::string file, std::string name) : state_(std::make_shared<State>()) {
  state_->file = std::move(file);
  state_->name = std::move(name);
}

void Stored::hold(std::shared_ptr<const Recording> recording) {
  if (!recording) return;
  state_ = std::make_shared<State>();
  state_->recording = std::move(recording);
}

std::shared_ptr<const Recording> Stored::share() const {
  if (!state_) return nullptr;
  const std::lock_guard lock(state_->mutex);
  try {
    if (!state_->recording)
      state_->recording = std::make_shared<const Recording>(from_file(state_->file));
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", state_->name, error.what()));
  }
  return state_->recording;
}

std::string Stored::file() const {
  return state_->name.empty() ? to_file(*state_->recording) : state_->file;
}

}  // namespace casebook::evidence::recording
