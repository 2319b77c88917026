#include "text/json.hpp"

namespace envtune {

std::string json_line(const Json& value) {
  return value.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n';
}

Json text_or_null(const std::string& text) { return text.empty() ? Json() : Json(text); }

}  // namespace envtune
