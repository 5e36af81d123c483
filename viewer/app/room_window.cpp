#include "viewer/app/room_window.hpp"

#include <stop_token>
#include <thread>
#include <utility>

#include "support/files.hpp"
#include "viewer/app/inbox.hpp"
#include "viewer/app/transcript_file.hpp"
#include "viewer/app/wake_connection.hpp"
#include "viewer/room/room_view.hpp"
#include "workshop/class/room_reader.hpp"
#include "workshop/system/installation.hpp"

namespace casebook::viewer {

void show_room(const std::filesystem::path& folder, const Options& options,
               const Appearance& appearance) {
  const auto installation = workshop::Installation::locate();
  const auto catalogue = workshop::Catalogue::read(installation.cases, installation.more_cases);
  workshop::RoomReader reader(folder, catalogue);
  RoomBoard board(appearance, options.target.empty() ? "" : catalogue.find(options.target).name,
                  options.review);
  board.show(reader.read());

  RoomView view(board, options.screenshot ? options.size.value_or(screenshot_size) : options.size,
                options.screenshot ? Window::Visibility::hidden : Window::Visibility::shown);
  if (options.transcript) view.transcribe();
  if (options.screenshot) {
    view.lay_out();
    write_file(*options.screenshot, encode_png(view.window().capture()));
    if (options.transcript) write_transcript(*options.transcript, view.transcript());
    return;
  }

  Inbox inbox;
  const WakeConnection connection(inbox);
  const std::jthread watcher([&](const std::stop_token& stop) {
    while (workshop::await_next_reading(stop)) {
      inbox.post([&board, room = reader.read_or_warn()]() mutable { board.show(std::move(room)); });
    }
  });
  while (!view.window().close_requested() && !board.quit_requested()) {
    inbox.deliver();
    view.lay_out();
    view.window().present();
    if (options.transcript) write_transcript(*options.transcript, view.transcript());
    view.handle(view.window().wait(std::nullopt));
  }
}

}  // namespace casebook::viewer
