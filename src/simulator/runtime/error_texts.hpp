#pragma once

namespace casebook::simulator {

struct ErrorTexts {
  const char* name;
  const char* description;
};

/// As the toolkit's runtime words them. The build generates this function.
ErrorTexts error_texts(int code);

}  // namespace casebook::simulator
