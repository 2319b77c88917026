#include <algorithm>
#include <array>

#include "environment/formats/config/pasted_text.hpp"
#include "environment/formats/config/yaml_readers.hpp"
#include "environment/formats/docker/docker_run_gpus.hpp"
#include "environment/formats/dotenv_word.hpp"
#include "environment/formats/limits.hpp"
#include "text/quantity.hpp"
#include "text/strings.hpp"

// The services of a Compose file, as the Compose specification defines them.
namespace envtune::config {
namespace {

bool is_environment_key(std::string_view key) {
  return key.size() < 16 && edit_distance(lower(key), "environment") <= 2;
}

bool is_service(const Node& node) { return node["image"].is_text() || node["build"].exists(); }

/// Also one that an override file or a pasted fragment gives only in part.
bool is_part_of_service(const Node& node) {
  constexpr std::array only_in_compose{"env_file", "container_name", "gpus"};
  const auto has_key = [&](const char* key) { return node[key].exists(); };
  return (is_service(node) && std::ranges::any_of(only_in_compose, has_key)) ||
         std::ranges::any_of(node.entries, [](const MapEntry& entry) {
           const auto& value = entry.value;
           const bool is_of_kubernetes = value.is_list() && !value.items.empty() &&
                                         value.items[0]->is_map() && (*value.items[0])["name"].exists();
           const bool is_a_word = value.is_text() && !contains(value.text, "=");
           return is_environment_key(entry.key) && !is_of_kubernetes && !is_a_word;
         });
}

CommandWord word_of(const Node& node) { return {node.text, node.line, contains(node.text, "$")}; }

void read_gpu_request(const Node& request, Container& container, EnvFile& file) {
  const auto& count = request["count"];
  const auto ids = request["device_ids"].one_or_many();
  if (request["driver"].text == "cdi") {
    for (const auto* id : ids) read_device_option(word_of(*id), container);
    return;
  }
  container.asks_for_gpus = true;
  container.gpus_are_computed |= contains(count.text, "$") || count.text == "0";
  if (const auto number = parse_integer(count.text); number && *number > 0 && ids.empty())
    container.gpu_count = static_cast<std::size_t>(*number);
  for (const auto* id : ids)
    read_device_option({"nvidia.com/gpu=" + id->text, id->line, word_of(*id).computed}, container);
  container.chooses_capabilities = std::ranges::any_of(request["capabilities"].items,
                                                       [](const Node* item) { return item->text != "gpu"; });
  if (count.is_text() && !ids.empty()) {
    file.faults.push_back({count.line,
                           "Compose refuses a request for GPUs that has both count and device_ids.",
                           "Remove the line with count."});
  }
}

void read_container(const Node& service, Container& container, EnvFile& file) {
  if (service["image"].is_text()) container.image = service["image"].text;
  if (service["runtime"].is_text()) container.runtime = service["runtime"].text;
  container.gpus_are_computed |= contains(container.runtime, "$");
  container.privileged |= service["privileged"].is_true();
  for (const auto* request : service["gpus"].one_or_many()) {
    container.gpus_are_computed |= contains(request->text, "$");
    read_gpu_request(*request, container, file);
  }
  for (const auto* request : service["deploy"]["resources"]["reservations"]["devices"].items)
    read_gpu_request(*request, container, file);
  for (const auto* device : service["devices"].items)
    read_device_option(word_of(device->is_map() ? (*device)["source"] : *device), container);
  // Swarm chooses these.
  if (service["deploy"]["resources"]["reservations"]["generic_resources"].exists())
    container.asks_for_gpus = container.gpus_are_computed = true;
}

/// Compose splits a text into words as a shell does, but starts no shell.
void add_compose_words(const Node& node, Command& command) {
  add_words(node, command);
  if (!node.is_text()) return;
  for (auto rest = trim(node.text); !rest.empty();) {
    const auto word = shell_word_at(rest);
    if (!word || word->rest.size() == rest.size()) break;
    command.add({std::string(trim(word->text)), node.line, contains(word->text, "$")});
    rest = word->rest.substr(std::min(word->rest.find_first_not_of(" \t\r\n"), word->rest.size()));
  }
}

Assignments misindented(const Node& environment) {
  return misread(
      compose_variables(environment),
      {"The line environment: above it is indented wrongly, so Compose refuses the file.",
       "Start environment: in the same column as the service's image: line, and its variables further right.",
       std::nullopt, Matters::always, false});
}

/// The variables in a part of a service that has no place for them.
void add_stray_variables(const Node& part, Assignments& assignments) {
  for (const auto& entry : part.entries) {
    if (entry.key == "environment") append(assignments, misindented(entry.value));
    add_stray_variables(entry.value, assignments);
  }
}

class ComposeReader {
 public:
  EnvFile read(const Node& root) && {
    const auto& services = root["services"].exists() ? root["services"] : root;
    for (const auto& entry : services.entries) services_[entry.key] = &entry.value;
    if (&services == &root && is_part_of_service(root)) {
      add_service({"", root.line, root}, is_service(root));
      return std::move(file_);
    }
    for (const auto& entry : services.entries) {
      if (entry.key == "environment" && !is_service(entry.value)) {
        add_to_last_service(entry.value);
      } else if (!entry.key.starts_with("x-") &&
                 (&services != &root || is_part_of_service(entry.value) || is_service(entry.value))) {
        add_service(entry, true);
      }
    }
    if (&services != &root) add_to_last_service(root["environment"]);
    for (const auto* item : root["include"].items) include(*item);
    return std::move(file_);
  }

 private:
  void include(const Node& item, const std::string& service = {}) {
    for (const auto* path : (item.is_map() ? item["path"] : item).one_or_many())
      file_.inclusions.push_back({path->line, path->text, service});
  }

  void add_to_last_service(const Node& environment) {
    if (!environment.exists()) return;
    if (file_.environments.empty()) file_.environments.push_back({.syntax = Syntax::compose});
    append(file_.environments.back().assignments, misindented(environment));
  }

  /// The service, after those of this file that it extends.
  std::vector<const Node*> with_its_bases(const Node& service) {
    std::vector<const Node*> chain{&service};
    for (;;) {
      const auto& extends = (*chain.back())["extends"];
      const auto base = services_.find(extends.is_map() ? extends["service"].text : extends.text);
      if (!extends.exists() || extends["file"].exists() || base == services_.end()) break;
      extended_.add(base->second->size);
      chain.push_back(base->second);
      depth_limit.require(chain.size());
    }
    std::ranges::reverse(chain);
    return chain;
  }

  void add_service(const MapEntry& service, bool is_whole_service) {
    FileEnvironment environment{
        .name = std::string(service.key), .line = service.line, .syntax = Syntax::compose};
    Container container;
    const Node* entrypoint = &service.value["entrypoint"];
    const Node* arguments = &service.value["command"];
    for (const auto* layer : with_its_bases(service.value)) {
      read_container(*layer, container, file_);
      read_variables(*layer, environment);
      for (const auto* item : (*layer)["env_file"].one_or_many()) include(*item, environment.name);
      include((*layer)["extends"]["file"]);
      container.gpus_are_computed |= (*layer)["extends"]["file"].exists();
      if ((*layer)["entrypoint"].exists()) entrypoint = &(*layer)["entrypoint"];
      if ((*layer)["command"].exists()) arguments = &(*layer)["command"];
    }
    if (is_whole_service || container.asks_for_gpus || !container.runtime.empty())
      environment.container = std::move(container);
    Command command;
    add_compose_words(*entrypoint, command);
    add_compose_words(*arguments, command);
    add_command(command, environment, file_);
    add_environment(file_, std::move(environment));
  }

  void read_variables(const Node& service, FileEnvironment& environment) {
    Assignments own;
    std::size_t empty_block = 0;
    for (const auto& entry : service.entries) {
      const auto& [key, line, value] = entry;
      if (key == "environment") {
        append(own, compose_variables(value));
        if (value.kind == Node::Kind::null) empty_block = line;
        environment.syntax = value.is_map() ? Syntax::compose : Syntax::compose_list;
      } else if (is_environment_key(key) || key == "env" || key == "envs") {
        append(own,
               misread(compose_variables(value),
                       {"Compose refuses the file, because the line above it is not exactly environment:.",
                        "Correct that line to environment:, in small letters.", std::nullopt, Matters::always,
                        false}));
      } else if (is_typical_name(key)) {
        append(own, misread(compose_variables({.kind = Node::Kind::map, .entries = {entry}}),
                            {"It is not indented under environment:, so Compose refuses the file.",
                             "Put it below environment:, and start it further right than that line.",
                             std::nullopt, Matters::always, false}));
      } else if (key == "deploy" || key == "build") {
        add_stray_variables(value, own);
      }
    }
    if (empty_block != 0 && own.empty()) {
      file_.faults.push_back({empty_block,
                              "Compose refuses the file, because nothing stands under environment:.",
                              "Remove that line, or add a variable below it."});
    }
    append(environment.assignments, std::move(own));
  }

  EnvFile file_{.kind = "a Compose file"};
  std::map<std::string_view, const Node*> services_;
  ExpandedSize extended_;
};

}  // namespace

bool is_compose_file(const Node& root) {
  if (root["apiVersion"].exists() || root["containers"].exists() || root["env"].exists()) return false;
  return root["services"].is_map() || is_part_of_service(root) ||
         std::ranges::any_of(root.entries,
                             [](const MapEntry& entry) { return is_part_of_service(entry.value); });
}

EnvFile read_compose_file(const Node& root) { return ComposeReader().read(root); }

}  // namespace envtune::config
