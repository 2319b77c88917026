#include "text/unicode.hpp"

#include <fmt/format.h>
#include <utf8proc.h>

#include <algorithm>
#include <boost/endian/conversion.hpp>
#include <boost/locale/encoding_utf.hpp>

namespace envtune {
namespace {

constexpr char escape = '\x1b';

struct Character {
  utf8proc_int32_t code = 0;
  std::string_view text;

  [[nodiscard]] std::size_t width() const { return static_cast<std::size_t>(utf8proc_charwidth(code)); }
};

// Takes the first character off `bytes`. A byte that is not UTF-8 is a U+FFFD of its own.
Character take_character(std::string_view& bytes) {
  utf8proc_int32_t code = 0;
  const auto length =
      utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(bytes.data()), std::ssize(bytes), &code);
  const auto character = length > 0 ? Character{code, bytes.substr(0, length)} : Character{0xfffd, "\ufffd"};
  bytes.remove_prefix(length > 0 ? length : 1);
  return character;
}

// The length of the ECMA-48 sequence that `text` starts with.
std::size_t escape_length(std::string_view text) {
  if (text.size() < 2) return text.size();
  if (text[1] == ']') {
    const auto end = std::min(text.find_first_of("\a\x1b", 2), text.size() - 1);
    return std::min(end + (text[end] == escape ? 2 : 1), text.size());
  }
  const char first_final = text[1] == '[' ? '@' : '0';
  std::size_t at = text[1] == '[' ? 2 : 1;
  while (at < text.size() && text[at] >= ' ' && text[at] < first_final) ++at;
  return std::min(at + 1, text.size());
}

}  // namespace

bool is_ascii(std::string_view text) {
  return std::ranges::all_of(text, [](unsigned char byte) { return byte < 0x80; });
}

bool is_utf16(std::string_view bytes) {
  return bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF");
}

std::string decoded_text(std::string_view bytes) {
  if (!is_utf16(bytes)) return std::string(bytes.substr(bytes.starts_with(utf8_mark) ? utf8_mark.size() : 0));
  const auto load = bytes[0] == '\xFF' ? boost::endian::load_little_u16 : boost::endian::load_big_u16;
  std::u16string units;
  for (std::size_t at = 2; at + 1 < bytes.size(); at += 2)
    units += static_cast<char16_t>(load(reinterpret_cast<const unsigned char*>(&bytes[at])));
  return boost::locale::conv::utf_to_utf<char>(units);
}

std::string valid_utf8(std::string_view bytes) {
  std::string text;
  while (!bytes.empty()) text += take_character(bytes).text;
  return text;
}

std::string printable(std::string_view bytes) {
  std::string result;
  while (!bytes.empty()) {
    const auto [code, text] = take_character(bytes);
    if (utf8proc_category(code) != UTF8PROC_CATEGORY_CC) {
      result += text;
    } else if (code == '\n' || code == '\r' || code == '\t') {
      result += code == '\n' ? "\\n" : code == '\r' ? "\\r" : "\\t";
    } else {
      result += code < 0x80 ? fmt::format("\\x{:02x}", code) : fmt::format("\\u{:04x}", code);
    }
  }
  return result;
}

std::string without_escapes(std::string_view text) {
  std::string result;
  for (auto at = text.find(escape); at != std::string_view::npos; at = text.find(escape)) {
    result += text.substr(0, at);
    text.remove_prefix(at + escape_length(text.substr(at)));
  }
  return result += text;
}

std::size_t display_width(std::string_view text) {
  const auto plain = without_escapes(text);
  std::size_t width = 0;
  for (std::string_view rest = plain; !rest.empty();) width += take_character(rest).width();
  return width;
}

std::string shorten(std::string_view text, std::size_t width) {
  if (display_width(text) <= width) return std::string(text);
  const auto plain = without_escapes(text);
  std::string result;
  std::size_t used = 0;
  for (std::string_view rest = plain; !rest.empty();) {
    const auto character = take_character(rest);
    used += character.width();
    if (used >= width) break;
    result += character.text;
  }
  return result + "…";
}

}  // namespace envtune
