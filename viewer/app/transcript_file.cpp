#include "viewer/app/transcript_file.hpp"

#include <nlohmann/json.hpp>

#include "support/files.hpp"

namespace casebook::viewer {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Rect, left, top, right, bottom)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Transcript::Text, text, pane, area, cut)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Transcript::Control, name, area, focused)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Transcript::Pane, name, area)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Transcript, texts, controls, panes, pointer_x, pointer_y, inputs)

void write_transcript(const std::filesystem::path& file, const Transcript& transcript) {
  write_file(
      file,
      nlohmann::json(transcript).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace));
}

Transcript read_transcript(const std::filesystem::path& file) {
  return nlohmann::json::parse(read_file(file)).get<Transcript>();
}

}  // namespace casebook::viewer
