#pragma once

#include <memory>
#include <string>

namespace casebook::evidence::recording {

struct Recording;

/// Acts as a pointer to a recording. One from a file is unpacked when it is first followed, so that
/// opening a pack stays quick; that throws InputError if the file is damaged. Threads may share it.
class Stored {
 public:
  Stored() = default;
  template <typename MaybeConst>
  Stored(std::shared_ptr<MaybeConst> recording) {
    hold(std::move(recording));
  }
  /// An error begins with `name`.
  Stored(std::string file, std::string name);

  explicit operator bool() const { return state_ != nullptr; }
  bool operator==(std::nullptr_t) const { return state_ == nullptr; }
  /// Null if there is none.
  std::shared_ptr<const Recording> share() const;
  operator std::shared_ptr<const Recording>() const { return share(); }
  const Recording* get() const { return share().get(); }
  const Recording* operator->() const { return get(); }
  const Recording& operator*() const { return *get(); }

  /// Its file form. It must not be null.
  std::string file() const;

 private:
  struct State;

  void hold(std::shared_ptr<const Recording> recording);

  std::shared_ptr<State> state_;
};

}  // namespace casebook::evidence::recording
