#include "simulator/machine/fast_path/sheets.hpp"

#include "simulator/machine/fast_path/active_threads.hpp"

namespace casebook::simulator::fast_path {

std::byte* Sheets::lend(std::uint64_t bytes) {
  give_up_unless(bytes <= most_bytes_ - bytes_lent_);
  bytes_lent_ += bytes;
  if (lent_ == sheets_.size()) sheets_.emplace_back();
  Sheet& sheet = sheets_[lent_++];
  if (sheet.bytes < bytes) sheet = {LazyPages(bytes), bytes};
  return sheet.pages.data();
}

void Sheets::take_all_back() {
  lent_ = 0;
  bytes_lent_ = 0;
  std::uint64_t bytes_kept = 0;
  for (const Sheet& sheet : sheets_) bytes_kept += sheet.bytes;
  if (bytes_kept > most_bytes_) clear();
}

}  // namespace casebook::simulator::fast_path
