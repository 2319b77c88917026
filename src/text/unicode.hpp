#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace envtune {

/// The byte order mark that some Windows editors start a file with.
constexpr std::string_view utf8_mark = "\xEF\xBB\xBF";

bool is_ascii(std::string_view text);

/// Whether it starts with the byte order mark of UTF-16, as what Windows PowerShell's > writes does.
bool is_utf16(std::string_view bytes);

/// A text file's content without its byte order mark, and in UTF-8 if it was UTF-16.
std::string decoded_text(std::string_view bytes);

/// Replaces bytes that are not UTF-8 with U+FFFD.
std::string valid_utf8(std::string_view bytes);

/// One line that is safe on a terminal: control characters appear as \r, \n, \t or \x1b.
std::string printable(std::string_view bytes);

/// Drops colour codes and other terminal escape sequences.
std::string without_escapes(std::string_view text);

/// In a terminal's columns: two for a Chinese character, none for an accent or an escape sequence.
std::size_t display_width(std::string_view text);

/// At most `width` columns, ending in "…" when something was cut.
std::string shorten(std::string_view text, std::size_t width);

}  // namespace envtune
