#pragma once

#include <string>
#include <string_view>

namespace casebook::evidence {

/// The name with its scopes, but no return type, template arguments or parameters.
/// Demangles a mangled name.
std::string qualified_name(std::string_view function);

/// A name that fits a line: `void pool<float>(const T1 *, int)` gives `pool<float>`. Long template
/// arguments become `<...>`, and inner namespaces go.
std::string short_name(std::string_view function);

}  // namespace casebook::evidence
