#pragma once

#include "evidence/pack/recipe.hpp"
#include "workshop/system/process.hpp"

namespace casebook::workshop {

using evidence::Recipe;

/// Adds nvcc's flags, as a user wrote them, to the recipe. Those that name a path, a macro or an
/// architecture go to its fields. Throws InputError, which names a flag that cannot be honoured.
void add_nvcc_flags(Recipe& recipe, const Arguments& flags);

/// Removes those of nvcc's usual flags that stand among a command's own words, and returns them.
/// The word after one of `own_options` is that option's value, whatever it looks like.
Arguments take_nvcc_flags(Arguments& words, const Arguments& own_options);

/// The architectures that the flags name, which are removed from them. Throws InputError.
std::vector<std::string> take_architectures(Arguments& flags);

}  // namespace casebook::workshop
