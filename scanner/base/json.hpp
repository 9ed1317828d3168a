// JSON, and the mapping of plain structs to it.
#pragma once

#include <chrono>
#include <nlohmann/json.hpp>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

namespace hat {

using Json = nlohmann::ordered_json;
using Seconds = std::chrono::duration<double>;

/// Serialises any value: bytes that are not UTF-8 become U+FFFD. A negative indent gives one line.
std::string dump_json(const Json& value, int indent = -1);

namespace json_detail {

template <class T>
void put(Json& object, const char* key, const T& value) {
  object[key] = value;
}
inline void put(Json& object, const char* key, const Json& value) {
  if (!value.is_null()) object[key] = value;
}
inline void put(Json& object, const char* key, Seconds value) {
  object[key] = value.count();
}
template <class T>
void put(Json& object, const char* key, const std::optional<T>& value) {
  if (value) put(object, key, *value);
}

template <class T>
void take(const Json& source, T& value) {
  value = source.get<T>();
}
inline void take(const Json& source, Seconds& value) {
  value = Seconds(source.get<double>());
}
template <class T>
void take(const Json& source, std::optional<T>& value) {
  take(source, value.emplace());
}
template <class T>
void get(const Json& object, const char* key, T& value) {
  const auto& members = object.get_ref<const Json::object_t&>();
  if (const auto found = members.find(key); found != members.end() && !found->second.is_null()) {
    take(found->second, value);
  }
}

/// A member that would be a C++ keyword, such as `case_`, ends in an underscore which its key lacks.
inline std::string key_of(std::string_view member) {
  return std::string(member.ends_with('_') ? member.substr(0, member.size() - 1) : member);
}

}  // namespace json_detail
}  // namespace hat

#define HAT_JSON_PUT(member) \
  hat::json_detail::put(json, hat::json_detail::key_of(#member).c_str(), record.member);
#define HAT_JSON_GET(member) \
  hat::json_detail::get(json, hat::json_detail::key_of(#member).c_str(), record.member);

/// Maps the listed members to keys of the same names. An empty optional or a null Json has no key, and a
/// missing key leaves the member's default. Templates, so that only the files that convert pay to compile it.
#define HAT_JSON_FIELDS(Type, ...)                                       \
  template <std::same_as<Type> Record>                                   \
  void to_json(hat::Json& json, const Record& record) {                  \
    json = hat::Json::object();                                          \
    NLOHMANN_JSON_EXPAND(NLOHMANN_JSON_PASTE(HAT_JSON_PUT, __VA_ARGS__)) \
  }                                                                      \
  template <std::same_as<Type> Record>                                   \
  void from_json(const hat::Json& json, Record& record) {                \
    NLOHMANN_JSON_EXPAND(NLOHMANN_JSON_PASTE(HAT_JSON_GET, __VA_ARGS__)) \
  }

/// Names an enum's values, in their order, for name_of() and JSON. Reading another name throws
/// std::invalid_argument.
#define HAT_ENUM_NAMES(Type, ...)                                                  \
  constexpr auto names_of(Type) {                                                  \
    return std::to_array<std::string_view>({__VA_ARGS__});                         \
  }                                                                                \
  constexpr std::string_view name_of(Type value) {                                 \
    return names_of(value).at(static_cast<std::size_t>(value));                    \
  }                                                                                \
  inline void to_json(hat::Json& json, Type value) {                               \
    json = name_of(value);                                                         \
  }                                                                                \
  inline void from_json(const hat::Json& json, Type& value) {                      \
    const auto names = names_of(Type{});                                           \
    const auto& name = json.get_ref<const std::string&>();                         \
    const auto found = std::find(names.begin(), names.end(), name);                \
    if (found == names.end()) throw std::invalid_argument(name + " is no " #Type); \
    value = static_cast<Type>(found - names.begin());                              \
  }
