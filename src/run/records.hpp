#pragma once

#include <functional>

#include "run/run.hpp"

// The lines of a run file, each ending in a newline. docs/reference/run-files.md describes them.
namespace envtune {

// How every run file starts, a line of a launch, and the last line of a finished run.
constexpr std::string_view header_start = R"({"envtune":"run")";
constexpr std::string_view launch_start = R"({"launch")";
constexpr std::string_view conclusion_start = R"({"conclusion")";

std::string header_record(const Run& run);
std::string trace_record(const Run& run);
std::string segment_record(const Segment& segment);
std::string launch_record(const Launch& launch);
std::string warning_record(const Note& warning);
std::string conclusion_record(const Conclusion& conclusion);

/// A line that has been parsed. Calling it adds what it says to a run.
using Record = std::function<void(Run&)>;

/// This, and the Record, throw ShapeError when the line is damaged or out of place.
Record parse_record(std::string_view line);

}  // namespace envtune
