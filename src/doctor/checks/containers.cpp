#include <fmt/format.h>

#include <algorithm>

#include "devices/masks/variables.hpp"
#include "doctor/container_gpus.hpp"
#include "doctor/named_software.hpp"
#include "text/quantity.hpp"
#include "text/strings.hpp"

namespace envtune {
namespace {

std::vector<std::int64_t> indices_among(const std::vector<std::string>& ids) {
  std::vector<std::int64_t> indices;
  for (const auto& id : ids) {
    if (const auto index = parse_integer(id)) indices.push_back(*index);
  }
  return indices.size() == ids.size() ? indices : std::vector<std::int64_t>();
}

/// The same cards by their numbers inside, where those keep the host's order. Otherwise as many as there are.
std::string renumbered(const std::vector<std::int64_t>& wanted, const ContainerGpus& gpus) {
  auto given = indices_among(gpus.ids);
  std::ranges::sort(given);
  if (!std::ranges::all_of(wanted, [&](auto index) { return has(given, index); }))
    return first_indices(std::min(wanted.size(), gpus.count));
  return join(
      texts_of(wanted,
               [&](auto index) { return std::to_string(std::ranges::find(given, index) - given.begin()); }),
      ",");
}

void check_host_numbers(const ContainerGpus& gpus, const CheckedEnvironment& environment,
                        Diagnosis& diagnosis) {
  for (const auto* name : {mask::cuda_visible, mask::rocr_visible, mask::hip_visible}) {
    const auto wanted = indices_among(listed_gpus(environment, name));
    const auto lost =
        std::ranges::find_if(wanted, [&](auto index) { return std::cmp_greater_equal(index, gpus.count); });
    if (lost != wanted.end()) {
      diagnosis.add(
          {Check::container,
           lost == wanted.begin() ? Severity::error : Severity::warning,
           {name},
           fmt::format("{} {}. The container gets {}{}, and inside it the numbers start again from 0, so "
                       "there is no GPU {}.",
                       environment.show(name), lost == wanted.begin() ? "hides every GPU" : "loses GPUs",
                       count_of(gpus.count, "GPU"),
                       gpus.variable.empty() ? "" : fmt::format(" ({})", environment.show(gpus.variable)),
                       *lost),
           {.settings = {{name, renumbered(wanted, gpus)}}}});
    }
    if (gpus.vendor == Vendor::nvidia) return;
  }
}

std::size_t nvidia_cards_of_machine(const CheckInput& input) {
  return input.machine == nullptr ? 0 : cards_of(Vendor::nvidia, input.machine->devices).size();
}

void check_absent_gpus(const ContainerGpus& gpus, const CheckInput& input, Diagnosis& diagnosis) {
  const auto& source = input.environment.source;
  const auto present = nvidia_cards_of_machine(input);
  // A record's inventory may have been taken inside the container, and a pod may run on another machine.
  if (present == 0 || gpus.vendor != Vendor::nvidia || !source.container || source.is_record ||
      source.container->scheduled)
    return;
  const auto indices = indices_among(gpus.ids);
  const bool is_absent = gpus.ids.empty()
                             ? gpus.count > present
                             : !indices.empty() && std::cmp_greater_equal(std::ranges::max(indices), present);
  if (!is_absent) return;
  auto finding = Finding::error(
      Check::container, {},
      fmt::format(
          "The container asks for {}, but the machine has {}, numbered from 0. It will not start.",
          gpus.ids.empty() ? count_of(gpus.count, "GPU") : "GPU " + std::to_string(std::ranges::max(indices)),
          count_of(present, "NVIDIA GPU")),
      {.advice = "Ask only for GPUs that nvidia-smi -L lists."});
  if (!gpus.variable.empty()) {
    finding.variables = {gpus.variable};
    finding.fix.settings = {{gpus.variable, first_indices(std::min(gpus.count, present))}};
  } else {
    finding.lines = {{source.file, source.line}};
  }
  diagnosis.add(std::move(finding));
}

/// The list beside a request for GPUs, of which only one can count.
void check_list_beside_request(const Container& container, const CheckInput& input, Diagnosis& diagnosis) {
  const auto& environment = input.environment;
  const auto& name = input.catalogue.facts().containers.gpu_list;
  if (!container.asks_for_gpus || container.gpus_are_computed || environment.source.is_record) return;
  const auto listed = listed_gpus(environment, name);
  const auto present = nvidia_cards_of_machine(input);
  if (container.scheduled) {
    if (listed.empty() && environment.get(name) != "all") return;
    diagnosis.add({Check::container,
                   present > container.gpu_count.value_or(present) ? Severity::warning : Severity::note,
                   {name},
                   environment.show(name) +
                       " can take the place of the list that Kubernetes gives the container, "
                       "which then reaches GPUs of other pods.",
                   Fix::unset(name)});
    return;
  }
  const bool gets_all = container.gpu_ids.empty() && !container.gpu_count;
  if (!gets_all || listed.empty() || listed.size() == present ||
      listed == listed_gpus(environment, mask::cuda_visible))
    return;
  diagnosis.add(
      {Check::container,
       present > 0 ? Severity::warning : Severity::note,
       {name},
       environment.show(name) +
           " is ignored: the container also asks for all GPUs, and Docker writes that over it.",
       Fix::unset(name, "Name the GPUs in that request instead, with device_ids or --gpus device=.")});
}

void check_amd_device_files(const Container& container, const CheckInput& input, Diagnosis& diagnosis) {
  const auto& environment = input.environment;
  const auto has_device = [&](std::string_view part) {
    return std::ranges::any_of(container.devices, [&](const auto& device) { return contains(device, part); });
  };
  const bool lacks_render_node =
      has_device("/dev/kfd") && !has_device("/dev/dri") && !has_device("$") && !container.privileged;
  const auto names = variables_for(Vendor::amd, environment, input.catalogue);
  if (names.empty() || container.scheduled ||
      (may_get_gpus_of(Vendor::amd, environment) && !lacks_render_node))
    return;
  diagnosis.add(Finding::warning(
      Check::container, names,
      fmt::format("{} is for an AMD GPU, but the container is not given {}, without which ROCm finds none.",
                  environment.show(names.front()), lacks_render_node ? "/dev/dri" : "/dev/kfd"),
      {.advice = "Give it the devices /dev/kfd and /dev/dri, under devices or with --device."}));
}

void check_nvidia_request(const Container& container, const CheckInput& input, Diagnosis& diagnosis) {
  const auto& environment = input.environment;
  const auto& list = input.catalogue.facts().containers.gpu_list;
  const auto names = variables_for(Vendor::nvidia, environment, input.catalogue);
  if (lists_no_gpu(environment, input.catalogue)) {
    if (names.empty() && !contains(container.runtime, "nvidia")) return;
    auto finding = Finding::warning(
        Check::container, {list},
        fmt::format("{} gives the container no GPU, although {}.", environment.show(list),
                    names.empty() ? "it has NVIDIA's runtime" : names.front() + " is set for one"),
        {.settings = {{list, "all"}}});
    if (!names.empty()) finding.variables.push_back(names.front());
    diagnosis.add(std::move(finding));
  } else if (!names.empty() && !container.scheduled && container.devices.empty() &&
             !may_get_gpus_of(Vendor::nvidia, environment)) {
    const bool is_certain = !container.runtime.empty();
    diagnosis.add({Check::container,
                   is_certain ? Severity::warning : Severity::note,
                   names,
                   fmt::format("{} is for an NVIDIA GPU, but the container asks for none. It gets none{}.",
                               environment.show(names.front()),
                               is_certain ? " from the runtime " + excerpt(container.runtime)
                                          : ", unless nvidia is Docker's default runtime"),
                   {.advice = "Start it with --gpus all or, in a Compose file, with gpus: all."}});
  }
}

void check_capabilities(const CheckInput& input, Diagnosis& diagnosis) {
  const auto& environment = input.environment;
  const auto& name = input.catalogue.facts().containers.capabilities;
  const auto value = environment.non_empty(name);
  if (!value || environment.is_computed(name)) return;
  const auto parts = texts_of(split(*value, ','), trim);
  if (!has(parts, "utility") && !has(parts, "video") && !has(parts, "graphics"))
    return;  // check_values() reports others.
  if (contains_ignoring_case(*value, "compute") || contains_ignoring_case(*value, "all")) return;
  const bool only_draws = has(parts, "graphics") && !environment.has(mask::cuda_visible);
  diagnosis.add({Check::container,
                 only_draws ? Severity::note : Severity::warning,
                 {name},
                 environment.show(name) +
                     " leaves out compute. The list replaces the default, so the container gets "
                     "no CUDA driver, even where nvidia-smi shows the GPU.",
                 {.settings = {{name, "compute," + *value}}}});
}

void check_list_outside_container(const CheckInput& input, Diagnosis& diagnosis) {
  const auto& environment = input.environment;
  const auto& source = environment.source;
  const auto& facts = input.catalogue.facts().containers;
  const auto listed = listed_gpus(environment, facts.gpu_list);
  if (listed.empty() || environment.has(mask::cuda_visible) || source.is_batch_job ||
      runs_any_of(source, facts.launchers) || listed.size() == nvidia_cards_of_machine(input))
    return;
  const bool is_for_a_program =
      !source.programs.empty() || source.syntax == Syntax::systemd || source.windows;
  diagnosis.add(
      {Check::container,
       is_for_a_program ? Severity::warning : Severity::note,
       {facts.gpu_list},
       fmt::format(
           "{} hides nothing from a program: it is read only when a container is created. CUDA goes by {}.",
           environment.show(facts.gpu_list), mask::cuda_visible),
       {.settings = {{facts.gpu_list, std::nullopt}, {mask::cuda_visible, join(listed, ",")}}}});
}

}  // namespace

/// Variables that do not fit the GPUs that a container is given.
void check_container(const CheckInput& input, Diagnosis& diagnosis) {
  const auto& environment = input.environment;
  // On the machine itself, the drivers say which GPUs there are.
  if (input.host != nullptr) return;
  if (!may_be_container(environment, input.catalogue)) return check_list_outside_container(input, diagnosis);
  check_capabilities(input, diagnosis);
  if (const auto gpus = container_gpus(environment, input.catalogue)) {
    check_host_numbers(*gpus, environment, diagnosis);
    check_absent_gpus(*gpus, input, diagnosis);
  }
  if (!is_started_container(environment.source)) return;
  const auto& container = *environment.source.container;
  check_list_beside_request(container, input, diagnosis);
  check_amd_device_files(container, input, diagnosis);
  check_nvidia_request(container, input, diagnosis);
}

}  // namespace envtune
