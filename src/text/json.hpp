#pragma once

#include <nlohmann/json.hpp>
#include <optional>
#include <string>

#include "text/json_fwd.hpp"
#include "text/names.hpp"
#include "text/strings.hpp"

namespace envtune {

/// Bytes that are not UTF-8 become U+FFFD.
std::string json_line(const Json& value);

/// For text that is empty when unknown.
Json text_or_null(const std::string& text);

template <class Items, class Convert>
Json array_of(const Items& items, Convert convert) {
  auto array = Json::array();
  for (const auto& item : items) array.push_back(convert(item));
  return array;
}

}  // namespace envtune

// For writing only: text/json_binder.hpp reads.
namespace nlohmann {

template <class Value>
struct adl_serializer<std::optional<Value>> {
  static void to_json(envtune::Json& json, const std::optional<Value>& value) {
    json = value ? envtune::Json(*value) : envtune::Json();
  }
};

template <envtune::Named Enum>
struct adl_serializer<Enum> {
  static void to_json(envtune::Json& json, Enum value) { json = envtune::name_of(value); }
};

}  // namespace nlohmann
