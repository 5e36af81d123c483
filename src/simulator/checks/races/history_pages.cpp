#include "simulator/checks/races/history_pages.hpp"

#include <utility>

namespace casebook::simulator::races {
namespace {

Stamp of_later_lane(Stamp first, unsigned lanes) {
  return first == Stamp() ? first : first.with_lane(first.lane() + lanes);
}

StampPair of_later_lane(const StampPair& first, unsigned lanes) {
  return {of_later_lane(first[0], lanes), of_later_lane(first[1], lanes)};
}

/// With a `lane_step` of 1 the parts of a cell go to one lane after another, and with 0 all to one.
template <typename Cell>
void split_cells(std::vector<Cell>& cells, unsigned halvings, unsigned lane_step) {
  if (cells.empty()) return;
  std::vector<Cell> finer(cells.size() << halvings);
  const unsigned parts = 1U << halvings;
  for (unsigned cell = 0; cell < finer.size(); ++cell)
    finer[cell] = of_later_lane(cells[cell >> halvings], cell % parts * lane_step);
  cells = std::move(finer);
}

}  // namespace

void HistoryPage::refine(unsigned shift) {
  const auto split = [this](unsigned halvings, unsigned lane_step) {
    split_cells(writes, halvings, lane_step);
    split_cells(reads, halvings, lane_step);
    split_cells(atomic_writes, halvings, lane_step);
    split_cells(block_atomic_writes, halvings, lane_step);
    cell_shift -= halvings;
  };
  if (form == Form::blank) cell_shift = shift;
  if (form == Form::octets) split(octet_shift, 1);
  form = Form::lanes;
  if (shift < cell_shift) split(cell_shift - shift, 0);
}

HistoryPage& HistoryPages::add(std::uint64_t number) {
  if (number / shelf_size >= shelves_.size()) shelves_.resize(number / shelf_size + 1);
  std::unique_ptr<Shelf>& shelf = shelves_[number / shelf_size];
  if (!shelf) shelf = std::make_unique<Shelf>();
  return *((*shelf)[number % shelf_size] = std::make_unique<HistoryPage>());
}

}  // namespace casebook::simulator::races
