#include "doctor/redactor.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "catalogue/reading.hpp"
#include "doctor/checked_environment.hpp"
#include "text/pattern.hpp"
#include "text/strings.hpp"

namespace envtune {
namespace {

constexpr const char* redaction_mark = "[hidden]";
constexpr const char* address_mark = "[address]";

/// A shorter text would be found by chance.
constexpr std::size_t shortest_distinctive = 8;

/// Messages quote no more of a value.
constexpr std::size_t longest_quoted = 4096;

bool is_letter_or_digit(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0; }

/// Small numbers, versions, sizes and switches.
bool is_plain_value(std::string_view value) {
  static const Pattern plain(
      R"((?i)(?:[-+ ,.;"']|\d{1,5}(?!\d)[kmgtsh]?i?b?|true|false|on|off|yes|no|all|none|auto|void)*)");
  return value.size() <= 64 && plain.matches_whole(value);
}

/// A folder that is the same on every machine.
bool is_standard_folder(std::string_view value) {
  static const Pattern standard(
      R"((?:/(?:tmp|usr|opt|local|bin|lib|lib64|include|stubs|x86_64-linux-gnu|(?:cuda|rocm)(?:-[\d.]+)?))+/?)");
  return standard.matches_whole(value);
}

bool may_be_private(std::string_view value) { return !is_plain_value(value) && !is_standard_folder(value); }

/// Whether it cannot be a word of doctor's own sentences.
bool is_distinctive(std::string_view value) {
  const bool is_word = std::ranges::all_of(value, [](unsigned char c) { return std::isalpha(c) != 0; });
  return value.size() >= (is_word ? 12 : shortest_distinctive);
}

/// A value that the entry's grammar confines to numbers, choices or known options holds no secret.
bool is_confined_by(const Entry& entry, const std::string& value) {
  const auto effect = read_value(entry, value).effect;
  return has(std::array{ValueKind::integer, ValueKind::choice, ValueKind::options}, entry.value.kind) &&
         (effect == ValueEffect::takes_effect || effect == ValueEffect::same_as_default);
}

/// One that says nothing of the user's network.
bool is_local_address(std::string_view address) {
  static const Pattern local(
      R"((?i)(?:\w+://)?(?:localhost|127\.0\.0\.1|0\.0\.0\.0|\[?::1?\]?|\*|)(?::[\d*]+)?/?)");
  return local.matches_whole(address);
}

/// A generated key changes between digits, small letters and capitals far more often than a name does.
bool looks_random(std::string_view word) {
  std::size_t changes = 0;
  for (std::size_t at = 1; at < word.size(); ++at) {
    if (!is_letter_or_digit(word[at - 1]) || !is_letter_or_digit(word[at])) continue;
    const auto before = static_cast<unsigned char>(word[at - 1]);
    const auto after = static_cast<unsigned char>(word[at]);
    if ((std::isdigit(before) == 0) != (std::isdigit(after) == 0) ||
        (std::islower(before) != 0 && std::isupper(after) != 0))
      ++changes;
  }
  return changes >= 6;
}

/// Replaces each match, or its only group, with what `replacement_of` returns for that.
template <class ReplacementOf>
std::string with_matches_replaced(std::string_view text, const Pattern& pattern,
                                  ReplacementOf replacement_of) {
  std::string result;
  const char* kept_from = text.begin();
  for (const auto& groups : pattern.matches(text)) {
    result.append(kept_from, groups.front().begin()).append(replacement_of(groups.front()));
    kept_from = groups.front().end();
  }
  return result.append(kept_from, text.end());
}

std::string without_random_words(std::string_view text) {
  static const Pattern word(R"([\w+-]{20,})");
  static const Pattern base64(R"((?<![\w/+.\]-])[A-Za-z0-9+][A-Za-z0-9+/]{29,})");
  const auto unless_random = [](std::string_view it) { return looks_random(it) ? redaction_mark : it; };
  return with_matches_replaced(with_matches_replaced(text, base64, unless_random), word, unless_random);
}

/// Those of other users too, and of the machine that a file came from.
std::string without_home_names(std::string_view text) {
  static const Pattern name(
      R"((?i)(?:/home/|[\\/]Users[\\/]+)((?<=\\)[^\\/:;"'\[]{1,40}(?=\\)|[^\\/:;,\s"'\[]+))");
  return with_matches_replaced(text, name, [](std::string_view) { return "[user]"; });
}

/// How much of `text`, from `at`, is `wanted` or the start of it before a cut. Zero for neither.
std::size_t matched_length(std::string_view text, std::size_t at, std::string_view wanted, bool is_word) {
  const auto rest = text.substr(at);
  const auto length = static_cast<std::size_t>(std::ranges::mismatch(rest, wanted).in1 - rest.begin());
  if (length < wanted.size())
    return length >= shortest_distinctive && rest.substr(length).starts_with("…") ? length : 0;
  const bool is_within_word =
      (at > 0 && is_letter_or_digit(text[at - 1]) && is_letter_or_digit(wanted.front())) ||
      (length < rest.size() && is_letter_or_digit(rest[length]) && is_letter_or_digit(wanted.back()));
  return is_word && is_within_word ? 0 : length;
}

}  // namespace

void Redactor::add(const PrivateText& whole) {
  // Quoting changes how these characters are written, so the parts between them are looked for.
  static const Pattern unquoted(R"([^\x00-\x1f"']+)");
  const auto start = whole.text.substr(0, longest_quoted);
  // A message may hold the value with its password already blanked.
  for (const auto& text : {start, without_credentials(start)}) {
    for (const auto& groups : unquoted.matches(text)) {
      const auto part = trim(groups.front());
      if (part.empty() || (part != text && is_plain_value(part))) continue;
      private_texts_.push_back({std::string(part), whole.mark, whole.is_word || !is_distinctive(part)});
    }
  }
}

void Redactor::learn_name(const std::string& name, const std::string& mark) {
  // These identify nobody, and are words of the findings.
  constexpr std::array common{"",          "root",   "user",   "admin",  "default",
                              "localhost", "docker", "nvidia", "ollama", "ubuntu"};
  if (has(common, lower(name))) return;
  // A name such as "max" or "will" counts only as a folder.
  const std::string before = name.size() < 5 ? "/" : "";
  for (const auto& spelling : {name, lower(name)}) add({before + spelling, before + mark, true});
}

void Redactor::learn_host(const std::string& name) {
  learn_name(name, "[host]");
  learn_name(name.substr(0, name.find('.')), "[host]");
}

void Redactor::learn_catalogued(const Entry& entry, const std::string& value) {
  static const Pattern address_name(R"(.*_(?:HOST|ADDR|ADDRESS|IP|URL|ENDPOINT|PROXY|ORIGINS))");
  static const Pattern address(
      R"([a-z]+://[^\s,;]+|(?<![\w./-])(?:\d{1,3}(?:\.\d{1,3}){3}(?![\w.])|[\w.+-]+@[\w-]+\.[\w.-]+))");
  static const Pattern host_and_port(R"([\w.-]+:\d{3,5})");
  // A missing line break or quote puts the next variable into this one's value.
  static const Pattern swallowed(R"(([A-Z][A-Z0-9]*_[A-Z0-9_]+)(?:=|: )["']?([^\s"']+))");

  const bool is_address = (entry.value.kind == ValueKind::text && address_name.matches_whole(entry.name)) ||
                          (entry.purpose == Purpose::network && host_and_port.matches_whole(value));
  if (is_address && !is_local_address(value) && !is_plain_value(value)) add({value, address_mark});
  for (const auto& groups : address.matches(value)) {
    if (!is_local_address(groups.front())) add({std::string(groups.front()), address_mark, true});
  }
  for (const auto& groups : swallowed.matches(value)) {
    if (catalogue_->find(groups[0]) == nullptr && !is_plain_value(groups[1]))
      add({std::string(groups[1]), redaction_mark});
  }
}

void Redactor::learn_uncatalogued(const std::string& name, const std::string& value) {
  const auto role = upper(name);
  if (has(std::array{"USER", "USERNAME", "LOGNAME", "SUDO_USER"}, role)) return learn_name(value, "[user]");
  if (has(std::array{"HOSTNAME", "COMPUTERNAME", "USERDOMAIN"}, role)) return learn_host(value);
  if ((role == "HOME" || role == "USERPROFILE") && value.size() > 1) {
    learn_name(value.substr(value.find_last_of("/\\") + 1), "[user]");
    // First, so that it wins over another variable with this value.
    private_texts_.insert(private_texts_.begin(), {value, fmt::format("[${}]", role), true});
  } else if (is_distinctive(value) && may_be_private(value) && catalogue_->find_any(value) == nullptr) {
    // The name tells a reader what a path starts with.
    const bool is_path = value.starts_with('/') || starts_with_drive(value);
    add({value, is_path && is_variable_name(name) ? fmt::format("[${}]", name) : redaction_mark, is_path});
  }
}

void Redactor::learn(const Setting& setting) {
  if (!setting.value) return;
  credentials_.hide(setting);
  const auto value = setting.value->substr(0, longest_quoted);
  const auto* entry = catalogue_->find(setting.name);
  if (entry == nullptr) entry = catalogue_->find(upper(setting.name));  // As Windows reads it.
  entry != nullptr ? learn_catalogued(*entry, value) : learn_uncatalogued(setting.name, value);
}

void Redactor::learn(const FileEnvironment& environment) {
  for (const auto& assignment : environment.assignments) {
    learn(assignment.setting());
    if (assignment.misreading) learn(Setting{assignment.name, assignment.misreading->actual});
  }
  for (const auto& command : environment.commands) credentials_.learn(command.words);
  static const Pattern own_registry(R"(^(?!nvcr\.io/|docker\.io/)([\w-]+[.:][^/]+/(?:[^/]+/)*))");
  if (const auto found = own_registry.last_match(environment.container ? environment.container->image : ""))
    add({found->front(), "[address]/"});
}

void Redactor::learn(const Finding& finding, const FileEnvironment& environment) {
  // The fix for a list such as PATH repeats most of it.
  for (const auto& [name, value] : finding.fix.settings) {
    if (value && catalogue_->find(name) == nullptr && may_be_private(*value))
      add({*value, redaction_mark, true});
  }
  for (const auto& assignment : environment.assignments) {
    const auto& name = assignment.name;
    if (!has(finding.variables, name) || !contains(finding.message, name + '=') ||
        catalogue_->find(name) != nullptr)
      continue;
    const auto value = assignment.value.value_or("");
    const bool is_harmless = std::ranges::any_of(finding.fix.settings, [&](const Setting& fixed) {
      const auto* meant = catalogue_->find(fixed.name);
      return meant != nullptr && fixed.value == value && is_confined_by(*meant, value);
    });
    if (is_harmless) {
      std::erase_if(private_texts_, [&](const PrivateText& it) { return it.text == value; });
    } else if (may_be_private(value)) {
      add({value, redaction_mark, true});
    }
  }
}

std::string Redactor::without_private_texts(std::string_view text) const {
  std::vector<const PrivateText*> candidates;
  for (const auto& it : private_texts_) {
    if (contains(text, std::string_view(it.text).substr(0, shortest_distinctive))) candidates.push_back(&it);
  }
  std::string result;
  for (std::size_t at = 0; at < text.size();) {
    std::size_t longest = 0;
    auto replacement = text.substr(at, 1);
    for (const auto* it : candidates) {
      const auto length = matched_length(text, at, it->text, it->is_word);
      if (length <= longest) continue;
      longest = length;
      replacement = it->mark;
    }
    result += replacement;
    at += std::max<std::size_t>(longest, 1);
  }
  return result;
}

// A mask may give only the start of a UUID, and gets the same number as its card.
std::string Redactor::uuid_mark(std::string_view uuid) {
  const auto start = lower(uuid.substr(0, 8));
  const auto known = std::ranges::find_if(uuid_starts_, [&](const std::string& other) {
    return other.starts_with(start) || start.starts_with(other);
  });
  const auto number = known - uuid_starts_.begin() + 1;
  if (known == uuid_starts_.end()) uuid_starts_.push_back(start);
  return fmt::format("[id{}]", number);
}

std::string Redactor::redacted(std::string_view text) {
  static const Pattern uuid(
      R"((?i)(?<=GPU-|MIG-)[0-9a-f]{4,}(?:-[0-9a-f]+)*\b|\b[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}\b)");
  const auto blanked = credentials_.blank(without_private_texts(text));
  const auto numbered =
      with_matches_replaced(blanked, uuid, [&](std::string_view it) { return uuid_mark(it); });
  return without_random_words(without_home_names(numbered));
}

std::string Redactor::shown_value(const Setting& setting) {
  const auto value = without_credentials(setting).value.value_or("");
  // Nobody can say what an undocumented variable holds.
  const auto* entry = catalogue_->find(setting.name);
  const bool is_described = entry != nullptr && entry->status != Status::undocumented;
  return is_described || is_plain_value(value) ? redacted(excerpt(value)) : redaction_mark;
}

}  // namespace envtune
