#include "tests/viewer/window/look_up.hpp"

#include <fmt/format.h>

#include "support/text.hpp"

namespace casebook::viewer {
namespace {

std::string without_space(std::string_view text) {
  std::string rest(text);
  std::erase_if(rest, [](char letter) { return letter == ' ' || letter == '\n'; });
  return rest;
}

}  // namespace

std::vector<Transcript::Text> find_phrase(const Transcript& frame, std::string_view phrase,
                                          std::string_view pane) {
  std::string letters;
  std::vector<const Transcript::Text*> piece_of_letter;
  for (const Transcript::Text& piece : frame.texts) {
    if (!pane.empty() && piece.pane != pane) continue;
    letters += without_space(piece.text);
    piece_of_letter.resize(letters.size(), &piece);
  }
  const std::string wanted = without_space(phrase);
  const std::size_t first = letters.find(wanted);
  std::vector<Transcript::Text> pieces;
  if (first == std::string::npos) return pieces;
  for (std::size_t i = first; i < first + wanted.size(); ++i) {
    if (i == first || piece_of_letter[i] != piece_of_letter[i - 1]) {
      pieces.push_back(*piece_of_letter[i]);
    }
  }
  return pieces;
}

std::vector<Transcript::Control> find_controls(const Transcript& frame, std::string_view name) {
  std::vector<Transcript::Control> exact;
  std::vector<Transcript::Control> partial;
  for (const Transcript::Control& control : frame.controls) {
    if (contains(control.name, name)) (control.name == name ? exact : partial).push_back(control);
  }
  return exact.empty() ? partial : exact;
}

std::string describe(const Transcript& frame) {
  std::string text = "\nThe window shows:";
  const Transcript::Text* last = nullptr;
  for (const Transcript::Text& piece : frame.texts) {
    if (last == nullptr || last->area.centre().y != piece.area.centre().y) {
      text += fmt::format("\n  {:6} |", piece.pane);
    }
    text += ' ' + ellipsize(trim(piece.text), 200);
    last = &piece;
  }
  text += "\nIts controls are:";
  for (const Transcript::Control& control : frame.controls) {
    text += fmt::format("\n  {}{}", control.name, control.focused ? " (focused)" : "");
  }
  return text;
}

}  // namespace casebook::viewer
