#include "viewer/screen/screen.hpp"
#include "viewer/state/keys.hpp"
#include "viewer/widgets/controls.hpp"
#include "viewer/widgets/panels.hpp"

namespace casebook::viewer {
namespace {

void key_groups_column(Column& column, std::span<const KeyGroup> groups) {
  const Ui& ui = column.ui;
  for (const KeyGroup& group : groups) {
    section(column, group.title);
    for (const KeyRow& keys : group.rows) {
      Rect row = column.take(ui.px(27));
      for (auto binding = keys.listed.rbegin(); binding != keys.listed.rend(); ++binding) {
        row.right -= key_cap_width(ui, binding->key);
        put_key_cap(column, row.right, row, binding->key, ui.colors.text);
        row.right -= ui.px(4);
      }
      put_fitted(column, row, keys.meaning, {Font::small, ui.colors.muted});
    }
  }
}

}  // namespace

void key_list(Column& column) {
  const auto groups = key_table();
  const std::size_t half = (groups.size() + 1) / 2;
  side_by_side(
      column, column.width() / 2 - column.px(24),
      [&](Column& left) { key_groups_column(left, groups.first(half)); },
      [&](Column& right) {
        right.left += right.px(28);
        key_groups_column(right, groups.subspan(half));
      });
}

}  // namespace casebook::viewer
