#include <map>
#include <utility>

#include "environment/formats/limits.hpp"
#include "environment/formats/readers.hpp"
#include "environment/formats/windows/batch_set.hpp"
#include "environment/formats/windows/batch_statements.hpp"
#include "environment/formats/windows/windows_terminal.hpp"
#include "environment/formats/windows/windows_text.hpp"
#include "text/strings.hpp"

namespace envtune {
namespace windows_shell {
namespace {

/// None of these passes variables on.
constexpr std::string_view idle_batch_commands =
    "echo pause cd chdir pushd popd title color cls chcp timeout md mkdir del erase rd rmdir copy move ren "
    "type dir prompt shift ver choice";

/// Follows the commands of a batch file from top to bottom, once.
class BatchRun {
 public:
  /// An inner shell may have been started with /v:on.
  explicit BatchRun(WindowsScript& script) : script_(script), delays_expansion_(script.depth > 0) {}

  void follow(BatchCommand command) {
    if (command.text.starts_with(':')) return reach_label(label_in(command.text));
    if (delays_expansion_) command.text = with_variables_filled_in(script_, command.text, '!');
    command.origin.conditional |= !is_reached_;
    std::string_view text = command.text;
    take_all(text, blanks);
    // call fills in variables a second time.
    if (take_in_any_case(text, "call ") && !is_unknown(text))
      text = command.text = with_variables_filled_in(script_, text, '%');
    take_all(text, blanks);
    auto arguments = text;
    const auto name = lower(take_until(arguments, " \t\n=/,;(\""));
    if (name == "set") return set(arguments, command);
    if (!follows_control(name, arguments, command.origin)) follow_other(name, text, command.origin);
  }

 private:
  struct LocalScope {
    std::size_t start;
    bool delayed_expansion;
  };

  static std::string label_in(std::string_view text) {
    take_all(text, " \t");
    take_in_any_case(text, ":");
    return lower(take_until(text, " \t&:"));
  }

  void reach_label(const std::string& label) {
    if (label.empty()) return;
    // A jump whose label is computed may land on any.
    for (const auto& target : {label, std::string(1, unknown_mark)}) {
      const auto jump = jumps_.find(target);
      if (jump == jumps_.end()) continue;
      script_.doubt_since(jump->second);
      is_reached_ = true;
    }
  }

  void set(std::string_view arguments, const BatchCommand& command) {
    std::string text(arguments);
    std::erase(text, '\n');
    for (auto& assignment : set_command_assignments(text, command.origin)) {
      if (command.is_piped) {
        assignment.misreading = {
            .cause = "Each side of a | runs apart from the other, and keeps its variables.",
            .advice = "Set the variable on a line of its own, above the command.",
            .matters = Matters::if_name_is_known};
      }
      script_.set(std::move(assignment));
    }
  }

  bool follows_control(const std::string& name, std::string_view arguments, const Origin& origin) {
    if (name == "goto" || name == "goto:eof" || name == "exit") {
      const auto label = is_unknown(arguments) ? std::string(1, unknown_mark) : label_in(arguments);
      if (name == "goto") jumps_.try_emplace(label, script_.place());
      if (name == "goto" && label != "eof") script_.start_unknown();
      if (!origin.conditional) is_reached_ = false;
    } else if (name == "setlocal") {
      // cmd.exe ignores those past its own, lower limit.
      if (scopes_.size() < depth_limit.most) scopes_.push_back({script_.place(), delays_expansion_});
      if (contains_ignoring_case(arguments, "delayedexpansion"))
        delays_expansion_ = contains_ignoring_case(arguments, "enabledelayedexpansion");
    } else if (name == "endlocal") {
      if (scopes_.empty() || origin.conditional) return true;
      script_.forget_since(scopes_.back().start, origin.line);
      delays_expansion_ = scopes_.back().delayed_expansion;
      scopes_.pop_back();
    } else if (name.starts_with(':')) {
      script_.start_unknown();
    } else {
      return false;
    }
    return true;
  }

  void follow_other(const std::string& name, std::string_view text, const Origin& origin) {
    if (is_among(name.substr(0, name.find_first_of(".:\\")), idle_batch_commands) &&
        !name.ends_with(".bat") && !name.ends_with(".exe"))
      return;
    if (name == "path") {
      take(text, name.size());
      take_all(text, " \t=");
      if (!text.empty()) script_.set(origin.assignment("PATH", trim(text) == ";" ? "" : trim(text)));
      return;
    }
    if (name.starts_with("$env:")) return follow_powershell_line(text, origin);
    if (name == "start") skip_start_options(text);
    if (!follows_cmd(text, origin)) follow_command(script_, command_words(text, origin.line), origin);
  }

  static void skip_start_options(std::string_view& text) {
    take_name(text);
    bool has_title = false;
    for (take_all(text, " \t\n"); !text.empty(); take_all(text, " \t\n")) {
      const bool is_title = text.starts_with('"') && !std::exchange(has_title, true);
      if (!is_title && !text.starts_with('/')) return;
      if (!is_title && !is_among(lower(take_until(text, blanks)), "/d /affinity /node")) continue;
      take_all(text, blanks);
      text.starts_with('"') ? take(text, std::min(text.find('"', 1), text.size()) + 1)
                            : take_until(text, blanks);
    }
  }

  /// cmd does not split its arguments. It drops the first and the last quote, and reads what is left.
  bool follows_cmd(std::string_view text, const Origin& origin) {
    if (program_name(take_until(text, blanks)) != "cmd") return false;
    for (take_all(text, blanks); text.starts_with('/'); take_all(text, blanks)) {
      const auto option = lower(take_until(text, " \t\""));
      if (option != "/c" && option != "/k") continue;
      take_all(text, blanks);
      const bool is_quoted = take_in_any_case(text, "\"");
      std::string commands(text);
      std::erase(commands, '\n');
      if (is_quoted && has(commands, '"')) commands.erase(commands.rfind('"'), 1);
      follow_inner_shell(script_, commands, origin, option == "/k");
      return true;
    }
    return false;
  }

  void follow_powershell_line(std::string_view text, const Origin& origin) {
    while (take_in_any_case(text, "$env:")) {
      const auto name = take_name(text);
      take_all(text, blanks);
      if (name.empty() || !(take_in_any_case(text, "=") || text.starts_with("+="))) return;
      take_all(text, blanks);
      const auto value = trim(starts_with_one_of(text, "\"'")
                                  ? take(text, std::min(text.find(text.front(), 1), text.size()) + 1)
                                  : take_until(text, ";#"));
      auto assignment = origin.assignment(name, unquoted(value), written_for("PowerShell", origin));
      assignment.computed = has(value, '$') || value.starts_with("+=") || trim(text).starts_with('+');
      script_.set(std::move(assignment));
      take_all(text, " \t;");
    }
  }

  WindowsScript& script_;
  bool delays_expansion_;
  bool is_reached_ = true;                    ///< False after a jump, until a label that a jump leads to.
  std::map<std::string, std::size_t> jumps_;  ///< The place of the first to each label.
  std::vector<LocalScope> scopes_;
};

}  // namespace

void follow_batch(WindowsScript& script, std::string_view text, const Origin& origin) {
  BatchRun run(script);
  for (BatchStatements statements(script, text, origin); !statements.at_end();) {
    for (auto& command : statements.take_statement()) run.follow(std::move(command));
  }
}

}  // namespace windows_shell

bool is_batch_file(std::string_view text) { return windows_shell::shell_of(text) == Syntax::cmd; }

EnvFile read_batch_file(std::string_view text) {
  windows_shell::WindowsScript script;
  follow_batch(script, windows_shell::typed_lines(text), {.shell = Syntax::cmd});
  return std::move(script).finish(Syntax::cmd, "a batch file");
}

}  // namespace envtune
