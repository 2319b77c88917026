#include "environment/windows_scripts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>

#include "environment/user_shell.hpp"
#include "environment/windows_quoting.hpp"
#include "text/unicode.hpp"

namespace envtune {
namespace {

constexpr std::string_view code_page_variable = "ENVTUNE_CODE_PAGE";

}  // namespace

std::string batch_lines(std::string_view lines) {
  // chcp answers in the user's language, as in "Aktive Codepage: 850."
  constexpr std::string_view in_utf8 = R"(@for /f "tokens=2 delims=:." %%p in ('chcp') do @set "{0}=%%p"
@chcp 65001 >nul
{1}@chcp %{0}% >nul
@set "{0}="
)";
  return boost::replace_all_copy(
      is_ascii(lines) ? std::string(lines) : fmt::format(in_utf8, code_page_variable, lines), "\n", "\r\n");
}

bool is_code_page_variable(std::string_view name) { return name == code_page_variable; }

std::string emit_for_file(const Settings& settings, EmitForm form) {
  auto lines = emit(settings, form);
  if (user_shell() == Syntax::sh) return lines;
  if (form == EmitForm::cmd || form == EmitForm::setx) return batch_lines(lines);
  return form == EmitForm::powershell && !is_ascii(lines) ? std::string(utf8_mark) + lines : lines;
}

std::string emit_for_pipe(const Settings& settings, EmitForm form) {
  auto lines = emit_for_file(settings, form);
  if (!lines.starts_with(utf8_mark)) return lines;
  lines.clear();
  for (const auto& [name, value] : settings) {
    lines += value ? fmt::format("$env:{} = {}\n", name, ascii_powershell_string(*value))
                   : emit({{name, value}}, form);
  }
  return lines;
}

EmitForm form_of_user_shell() {
  switch (user_shell()) {
    case Syntax::cmd: return EmitForm::cmd;
    case Syntax::powershell: return EmitForm::powershell;
    default: return EmitForm::sh;
  }
}

EmitForm form_that_can_write(const Settings& settings) {
  const auto is_beyond_powershell = [](const Setting& setting) {
    return why_not_writable(setting, Syntax::powershell).has_value();
  };
  return user_shell() == Syntax::sh || std::ranges::any_of(settings, is_beyond_powershell)
             ? EmitForm::sh
             : EmitForm::powershell;
}

}  // namespace envtune
