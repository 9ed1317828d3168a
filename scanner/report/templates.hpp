// The HTML and XML templates in scanner/data/templates, filled from JSON.
#pragma once

#include "scanner/base/json.hpp"
#include "scanner/report/text_page.hpp"

namespace hat {

/// Templates can name each other as partials. Every string of `view` is made printable and escaped, and a
/// null, a false or an empty string leaves its section out. A key that a template tests has to be present, or
/// the enclosing object's is taken.
std::string fill_template(const std::string& name, const Json& view);

/// The style sheet's class.
std::string_view tone_class(Tone tone);

}  // namespace hat
