#pragma once

#include <string>
#include <vector>

#include "run/run.hpp"
#include "text/layout.hpp"

// Wording that every form of report shares. All of it is safe on a terminal.
namespace envtune {

/// "NVIDIA H100 (CUDA)"; empty unless the program is the built-in suite.
std::string bench_device_of(const Program& program);

/// As typed, less its credentials.
std::string command_of(const Program& program);

/// The same for its server; empty without one.
std::string server_of(const Program& program);

/// With the parameters filled in, as `settings` or else the baseline has them. It may hold any bytes.
struct FilledCommand {
  std::vector<std::string> words;
  std::optional<std::string> server;
};
FilledCommand command_with(const Program& program, const Settings& settings);

/// Those of the server and the command that the parameters among `settings` change.
std::vector<std::string> lines_to_run(const Program& program, const Settings& settings);

/// "python train.py", or "bench on NVIDIA H100 (CUDA)".
std::string subject_of(const Program& program);

/// The environments of a bisection: "good.env", "your own".
std::string good_side_of(const Options& options);
std::string bad_side_of(const Options& options);

/// A shell's <(env) is /dev/fd/63, which cannot be read again.
bool is_output_of_command(const std::filesystem::path& file);

/// Whether the run's command line has such a file, so that it cannot be written out.
bool reads_output_of_command(const Options& options);

/// "envtune resume FILE", unless that could not read the run's environments again.
std::string how_to_resume(const Run& run);

/// As describe() gives it, unless that would bury a sentence: "A=1 and 5 other settings".
std::string in_brief(const Variation& variation);

/// With a capital and a full stop. What a program printed may follow on lines of its own.
std::string as_sentence(std::string_view clause);

/// "failed: no device", "changes-result", "better".
std::string verdict_label(const CandidateVerdict& candidate);
Tone tone_of(Verdict verdict);

/// "5.91 us", "1.2 GiB"; empty without a value.
std::string format_value(const std::optional<double>& value, const std::string& unit);

/// "2.31× faster", "5.2% lower": how a metric moved, in the words that suit its unit.
std::string describe_change(const MetricVerdict& metric, double gain);

/// The interval in the words of the change: "7.0× to 7.4× slower". Empty while it has no bounds.
std::string describe_range(const MetricVerdict& metric);

/// How many launches were slow outliers, or empty.
std::string describe_slow_launches(const CandidateVerdict& candidate);

/// Where programs find the device: "CUDA 0", "OpenCL 1".
std::vector<std::string> places_of(const Device& device);

/// A sentence for each device that the candidate hides, reveals or renumbers.
std::vector<std::string> device_changes(const Run& run, const Candidate& candidate);

}  // namespace envtune
