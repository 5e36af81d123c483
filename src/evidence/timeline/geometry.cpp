#include "evidence/timeline/geometry.hpp"

#include <algorithm>

namespace casebook::evidence {

StrokeShape shape_of(const TimelinePicture::Stroke& stroke, Pixel cell) {
  StrokeShape shape;
  for (const TimelinePicture::Cell corner : stroke.path) {
    shape.line.push_back({(static_cast<float>(corner.column) + 0.5F) * cell.x,
                          (static_cast<float>(corner.row) + 0.5F) * cell.y});
  }
  if (!stroke.ends_in_arrow) return shape;
  const TimelinePicture::Cell last = stroke.path.back();
  const TimelinePicture::Cell before = stroke.path[stroke.path.size() - 2];
  const Pixel way{static_cast<float>(std::clamp(last.column - before.column, -1, 1)),
                  static_cast<float>(std::clamp(last.row - before.row, -1, 1))};
  const float length = cell.y / 3;
  const float half_width = cell.y / 5;
  Pixel& end = shape.line.back();
  const Pixel tip{end.x - way.x * cell.x / 2, end.y - way.y * (cell.y / 2 - 1)};
  end = {tip.x - way.x * length, tip.y - way.y * length};
  shape.arrowhead = {{tip,
                      {end.x - way.y * half_width, end.y + way.x * half_width},
                      {end.x + way.y * half_width, end.y - way.x * half_width}}};
  return shape;
}

}  // namespace casebook::evidence
