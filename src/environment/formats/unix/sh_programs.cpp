#include "environment/formats/unix/sh_programs.hpp"

#include <algorithm>
#include <array>

#include "environment/formats/pinned_package.hpp"
#include "environment/formats/unix/sh_tokens.hpp"
#include "text/strings.hpp"

namespace envtune::sh {

std::string_view program_name(std::string_view word) { return word.substr(word.rfind('/') + 1); }

bool is_utility(std::string_view name) {
  return is_among(
      name,
      ": [ [[ alias autoload bind bindkey cd command complete compgen compopt dirs disown echo false hash "
      "history kill popd printf pushd pwd set setopt shift shopt test trap true type ulimit umask unalias "
      "wait zstyle apt apt-get awk basename cat chmod chown clear conda cp curl cut date dirname dnf find "
      "git grep head hostname journalctl ln ls mkdir module mv pkill rm sed sleep sort systemctl tail tar "
      "tee touch tput tr uname unzip wc wget which xhost yes yum");
}

bool is_workload_name(std::string_view word) {
  const auto name = program_name(word);
  const auto is_in_name = [&](const char* part) { return contains(name, part); };
  if (std::ranges::any_of(std::array{"build", "conf", "env", "init", "install", "setup", "download"},
                          is_in_name))
    return false;
  return word.starts_with("./") || name.ends_with(".py") || name.starts_with("python") ||
         name.starts_with("llama-") || is_among(name, "accelerate deepspeed jupyter ollama torchrun vllm");
}

bool is_workload(std::span<const CommandWord> words) {
  if (words.empty() || !is_workload_name(words[0].text)) return false;
  if (!program_name(words[0].text).starts_with("python")) return true;
  const auto subject = std::ranges::find_if(
      words.subspan(1), [](const auto& word) { return !is_among(word.text, "-u -m -B -O"); });
  return subject != words.end() && !is_among(subject->text, "pip venv ensurepip") &&
         !subject->text.starts_with('-') && is_workload_name("./" + subject->text);
}

bool is_routine_step(std::string_view word) {
  return is_workload_name(word) || is_among(word,
                                            ". : cd chmod clear cmake conda cp echo export git make mkdir "
                                            "module mv pip pip3 pushd rm set sleep source true ulimit unset");
}

std::map<std::string, std::string> pinned_packages(std::span<const CommandWord> words) {
  std::map<std::string, std::string> packages;
  const auto install = std::ranges::find(words, "install", &CommandWord::text);
  if (install == words.begin() || install == words.end() ||
      !is_among(program_name(install[-1].text), "pip pip3 conda mamba micromamba"))
    return packages;
  for (const auto& word : std::span(install, words.end())) {
    if (!word.computed) add_pinned_package(word.text, packages);
  }
  return packages;
}

}  // namespace envtune::sh
