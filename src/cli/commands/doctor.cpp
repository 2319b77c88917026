#include "doctor/doctor.hpp"

#include "cli/arguments.hpp"
#include "cli/commands/commands.hpp"
#include "cli/console.hpp"
#include "cli/inspected_system.hpp"
#include "cli/runs/output_files.hpp"
#include "cli/runs/run_files.hpp"
#include "doctor/diagnose_files.hpp"
#include "doctor/output.hpp"
#include "environment/shell.hpp"
#include "errors.hpp"
#include "os/file_system.hpp"
#include "os/files.hpp"
#include "os/system.hpp"
#include "report/page/doctor_page.hpp"
#include "text/json.hpp"

namespace envtune::cli {
namespace {

Diagnosis diagnose(const InspectedSystem& inspected, const Catalogue& catalogue,
                   std::optional<os::ProcessId> process) {
  if (!inspected.files.empty())
    return diagnose_files(inspected.files, inspected.environments, inspected.saved, catalogue);
  const auto environment = checked_environment(inspected.environments.front());
  auto diagnosis = inspected.saved ? diagnose_saved(environment, inspected.saved, catalogue)
                                   : diagnose_here(environment, catalogue, process);
  if (inspected.process) diagnosis.checked.insert(diagnosis.checked.begin(), {"Source", *inspected.process});
  return diagnosis;
}

/// Before the checks, which can take a while.
void require_page_place(const std::filesystem::path& page, const Arguments& arguments) {
  for (const auto* option : {"env-file", "inventory"}) {
    for (const auto& input : arguments.all(option)) {
      if (os::is_same_place(page, input))
        throw UsageError("--html names a file that doctor is to check. Name another file for the page.");
    }
  }
  if (form_named_by(page) == ReportForm::csv)
    arguments.reject("html", "the name of a page, such as doctor.html or doctor.md");
  require_replaceable(page);
  os::require_writable(page);
}

/// It learns every part of each file, and the caller's own variables, though they were not all checked.
Redactor redactor_for(const InspectedSystem& inspected, const Diagnosis& diagnosis,
                      const Catalogue& catalogue) {
  Redactor redactor(catalogue);
  redactor.learn_host(os::this_machine().host);
  redactor.learn(recorded_environment(os::current_environment()));
  for (const auto& file : inspected.files) {
    for (const auto& environment : file.environments) redactor.learn(environment);
  }
  for (const auto& environment : inspected.environments) redactor.learn(environment);
  for (const auto& finding : diagnosis.findings) {
    for (const auto& environment : inspected.environments) redactor.learn(finding, environment);
  }
  return redactor;
}

void write_doctor_page(const std::filesystem::path& path, const InspectedSystem& inspected,
                       const Diagnosis& diagnosis, const Catalogue& catalogue) {
  const auto files = texts_of(inspected.files, [](const EnvFile& file) {
    return show_path(std::filesystem::path(file.path).filename());
  });
  const DoctorContext context{.subject = files.empty() ? inspected.process.value_or("") : join_words(files),
                              .version = ENVTUNE_VERSION,
                              .time = timestamp(),
                              .machine = os::this_machine()};
  const bool is_markdown = form_named_by(path) == ReportForm::markdown;
  const auto text = doctor_page(diagnosis, context, catalogue, redactor_for(inspected, diagnosis, catalogue),
                                is_markdown ? page::Markup::markdown : page::Markup::html);
  is_markdown ? write_markdown(path, text) : write_page(path, text);
}

ExitCode run_doctor(const Arguments& arguments) {
  if (const auto words = arguments.words(); words.size() == 1 && os::is_file(words.front()))
    throw UsageError("to check a file, write: envtune doctor --env-file " + shell_word(words.front()));
  static_cast<void>(arguments.words(0));
  const auto page = arguments.path("html");
  if (page) require_page_place(*page, arguments);
  const auto inspected = read_inspected_system(arguments);
  std::optional<os::ProcessId> process;
  if (const auto number = arguments.count("pid", 1)) process = static_cast<os::ProcessId>(*number);
  const auto catalogue = catalogue_of(arguments);
  const auto diagnosis = diagnose(inspected, catalogue, process);
  arguments.has("json") ? print_json(diagnosis_json(diagnosis))
                        : print(diagnosis_text(diagnosis, output_style()));
  if (page) {
    write_doctor_page(*page, inspected, diagnosis, catalogue);
    note("Wrote " + shell_word(*arguments.text("html")) +
         " for a bug report. Its last section says what it holds.");
  }
  return diagnosis.count(Severity::error) > 0 ? ExitCode::found : ExitCode::done;
}

}  // namespace

Command doctor_command() {
  return {
      .name = "doctor",
      .usage = "",
      .question = "What is wrong with this environment, and how do I fix it?",
      .details =
          "Checks the names and values of your variables, the device masks, the driver, OpenCL and the "
          "kernel caches, and compiles "
          "a tiny kernel with your nvcc. On Windows it also checks Path and the stored variables. It changes "
          "nothing, and exits with 1 when it finds an error.\n\n"
          "--env-file takes a shell script, a batch file, a systemd unit, a Compose file, a Dockerfile, a "
          "Kubernetes manifest, VS Code's launch.json, a server's log or a list of variables, and shows "
          "where "
          "a line does not set what was meant. Nothing in it is run. With that option or --inventory it "
          "judges another machine, and looks at nothing on this one.",
      .options = inspection_options(
          {{"html", "FILE",
            "Also write a page for a bug report, with no secret in it; Markdown if FILE ends in .md"}}),
      .examples = {{"Check this machine", "envtune doctor"},
                   {"Write a page to attach to a bug report", "envtune doctor --html doctor.html"},
                   {"Check what someone saved with env > env.txt, or with set > env.txt on Windows",
                    "envtune doctor --env-file env.txt"},
                   {"Check the file that starts a container", "envtune doctor --env-file compose.yaml"},
                   {"Check what a service really got", "sudo envtune doctor --service ollama"},
                   {"Check a job's settings against a cluster node's GPUs",
                    "envtune doctor --env-file job.env --inventory node.json"}},
      .run = run_doctor};
}

}  // namespace envtune::cli
