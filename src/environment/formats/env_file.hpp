#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "environment/environment.hpp"
#include "environment/syntax.hpp"

// What a file says of variables, whatever its kind. formats/read.hpp reads one.
namespace envtune {

/// Why a line does not set what its writer meant.
struct Misreading {
  enum class Matters {
    always,
    if_name_is_known,  ///< It may be the script's own variable, which no program is meant to see.
    if_value_is_read   ///< It may be harmless, as a space after a number often is.
  };

  std::string cause;                  ///< A sentence. It quotes no value, since that could be a secret.
  std::string advice;                 ///< A sentence that says what to change.
  std::optional<std::string> actual;  ///< The value that is set instead. None when the line sets nothing.
  Matters matters = Matters::always;
  bool needs_rewriting = true;  ///< False where the line is right, and the fault lies around it.
};

/// What a line is meant to do to a variable. The name is as written, and need not be one that a shell
/// accepts.
struct Assignment {
  std::string name;
  std::optional<std::string> value;  ///< None for unset.
  std::size_t line = 0;              ///< From 1.
  bool computed = false;         ///< Only running could tell the value. Its unknown parts stay as written.
  bool conditional = false;      ///< Only running could tell whether the line takes effect.
  std::optional<Syntax> syntax;  ///< For a line in its place, where that is not the environment's syntax.
  std::optional<Misreading> misreading;
  std::string file;                 ///< Filled in by read_env_file, as is the next.
  bool is_editable = false;         ///< The line sets the variable, and is no record of it.
  std::size_t commands_before = 0;  ///< So many of its environment's commands start without it.

  [[nodiscard]] Setting setting() const { return {name, value}; }
  [[nodiscard]] bool is_known() const { return !computed && !conditional; }
};

/// What a file asks of a container runtime, apart from variables.
struct Container {
  std::string image;
  std::string runtime;                   ///< Such as "nvidia". Empty for the default one.
  bool asks_for_gpus = false;            ///< As --gpus does. Without ids or a count, for all of them.
  std::vector<std::string> gpu_ids;      ///< The host's numbers or UUIDs.
  std::optional<std::size_t> gpu_count;  ///< Where the runtime or a scheduler chooses which.
  bool gpus_are_computed = false;        ///< Only running could tell which or how many.
  std::vector<std::string> devices;      ///< The host's device files, such as /dev/kfd.
  bool privileged = false;
  bool scheduled = false;             ///< Kubernetes grants its GPUs.
  bool chooses_capabilities = false;  ///< The request itself says which parts of NVIDIA's driver it gets.
};

/// Its words may hold a secret, so they are never shown whole.
struct StartedCommand {
  std::vector<std::string>
      words;  ///< With any srun or the like. Those for an image may start with an option.
  std::size_t line = 0;
  bool conditional = false;  ///< Only running could tell whether it starts.
};

/// What a job script asks for on one node, at most.
struct JobRequest {
  std::optional<std::size_t> gpus;
  std::size_t tasks = 1;
};

/// A Service whose address Kubernetes gives a container, as NAME_PORT=tcp://….
struct ServiceLink {
  std::string service;
  std::size_t line = 0;
};

/// The variables that one service, container or command of a file gets.
struct FileEnvironment {
  std::string name;                     ///< Of the service, container or configuration. May be empty.
  std::size_t line = 0;                 ///< Where it starts, or that of the command.
  std::vector<Assignment> assignments;  ///< In the order applied: the last of a name counts.
  Syntax syntax = Syntax::sh;           ///< For a line that is added.
  bool windows = false;
  bool is_record = false;  ///< The file reports the variables and does not set them, so no fix goes into it.
  bool is_whole = false;   ///< What it does not list is unset.
  bool is_batch_job = false;          ///< A scheduler will add variables, such as a mask for the job's GPUs.
  std::vector<std::string> programs;  ///< Those that are started in it, without their folders.
  std::optional<Container> container;
  std::map<std::string, std::string> packages;  ///< The version of each Python package that the file names.
  std::string file;                             ///< Filled in by read_env_file.
  std::vector<StartedCommand> commands;
  JobRequest job_request;
  std::vector<ServiceLink> service_links;

  /// Keeps the first 64 commands, and the first 4 KiB of each.
  void add_command(StartedCommand command);

  /// The assignments that take effect, with the values that they really set.
  [[nodiscard]] std::vector<Assignment> as_set() const;

  /// The last of each name, in their order. Windows ignores the case of names, so there they are in capitals.
  [[nodiscard]] std::vector<Assignment> last_of_each(std::vector<Assignment> among) const;

  /// What is set, as far as reading can tell.
  [[nodiscard]] Settings known_settings() const;
};

/// What every process on Windows has, and by which the mask rules know that system.
inline Setting windows_mark() { return {"OS", "Windows_NT"}; }

/// That of a listing of variables, which tells its system by OS=Windows_NT. It is whole if it has those that
/// every login has, and so was not cut down with grep.
FileEnvironment recorded_environment(std::vector<Assignment> assignments);
FileEnvironment recorded_environment(const Environment& environment);

/// Syntax that `source` or `docker --env-file` reads differently from envtune.
enum class SyntaxIssue {
  byte_order_mark,
  utf16,
  carriage_return,
  pasted_prefix,  ///< A "$ " prompt or a no-break space, copied from a web page.
  export_word,
  spaces_round_equals,
  quotes,
  trailing_comment,
  shell_characters,
  computed,
  not_an_assignment
};

struct SyntaxNote {
  SyntaxIssue issue;
  std::size_t line = 0;
  std::string name;  ///< Empty when the line sets nothing.
};

/// A fault that belongs to no one variable, and for which the file's own reader refuses it or skips a part.
struct FileFault {
  std::size_t line = 0;
  std::string cause;  ///< Both are sentences, as in a Misreading.
  std::string advice;
};

/// Another file from which this one takes variables.
struct Inclusion {
  std::size_t line = 0;
  std::string path;
  std::string service;  ///< The only one that takes them, below its own. Empty where that is not known.

  /// By the last part of both paths, since this one is relative to a folder that may not be here.
  [[nodiscard]] bool names(std::string_view file) const;
};

struct EnvFile {
  std::vector<FileEnvironment> environments;  ///< At least one, once read_env_file returns it.
  std::vector<FileFault> faults;
  std::vector<SyntaxNote> notes;
  std::vector<Inclusion> inclusions;
  std::string kind;  ///< Such as "a Compose file".
  std::string path;  ///< Filled in by read_env_file.
};

}  // namespace envtune
