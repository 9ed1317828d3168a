// A property's value, from a driver's bytes to JSON and from there to words.
#pragma once

#include "scanner/base/json.hpp"
#include "scanner/model/property_table.hpp"

namespace hat {

/// The size of a number or a bit field in this encoding; 0 for the encodings whose size varies.
std::size_t scalar_size(Encoding encoding);

/// The value that the bytes hold, whatever they are; nothing if no value has that size.
std::optional<Json> decode_property(const Property& property, std::string_view bytes);

/// The constant's name, or its value in hexadecimal if it has none.
std::string constant_name(NamedConstants names, std::uint64_t value);

/// A value for people, with its unit: "16 GiB", "yes". One string for each item of a list.
std::vector<std::string> property_words(const Property& property, const Json& value);

}  // namespace hat
