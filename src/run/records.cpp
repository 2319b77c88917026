#include "run/records.hpp"

#include <fmt/format.h>

#include "run/baseline_change.hpp"
#include "run/stored_fields.hpp"
#include "run/upgrade.hpp"

namespace envtune {
namespace {

constexpr int run_format = 1;

struct KeyedReading {
  std::string_view key;
  std::string_view resolution_key;  ///< Stored where it is not the usual one.
  MeterReading usual;
};

// The first two meters have keys of their own. Any other is stored whole, under "readings".
const std::array<KeyedReading, 2> keyed_readings{
    {{"cpu_time", "cpu_time_resolution", {"cpu_time", "s", 0, 1e-6}},
     {"peak_memory", "peak_memory_resolution", {"peak_host_memory", "B"}}}};

}  // namespace

template <>
struct JsonForm<Launch> {
  static Json write(const Launch& launch) {
    auto object = encode(launch.request);
    write_fields(object, launch);
    for (const auto& reading : launch.readings) {
      const auto* keyed =
          std::ranges::find(keyed_readings, reading.name, [](auto& it) { return it.usual.name; });
      if (keyed == keyed_readings.end()) {
        object["readings"].push_back(encode(reading));
        continue;
      }
      object[keyed->key] = reading.value;
      if (reading.resolution != keyed->usual.resolution) object[keyed->resolution_key] = reading.resolution;
    }
    return object;
  }

  static Launch read(const Json& json) {
    JsonFields fields(json);
    auto launch = read_fields<Launch>(fields);
    launch.request = read_fields<Request>(fields);
    for (const auto& [key, resolution_key, usual] : keyed_readings) {
      const auto value = fields.get<double>(key);
      if (!value) continue;
      launch.readings.push_back(
          {usual.name, usual.unit, *value, fields.get<double>(resolution_key).value_or(usual.resolution)});
    }
    for (auto& reading :
         fields.get<std::vector<MeterReading>>("readings").value_or(std::vector<MeterReading>()))
      launch.readings.push_back(std::move(reading));
    return launch;
  }
};

template <>
struct JsonForm<Conclusion> {
  static Json write(const Conclusion& conclusion) {
    auto object = Json::object();
    write_field(object, "objective", conclusion.objective);
    std::visit(Overloaded{[&](const Comparison& it) {
                            write_field(object, "candidates", it.candidates);
                            write_field(object, "baseline", it.baseline);
                          },
                          [&](const Tuning& it) { write_field(object, "tuning", it); },
                          [&](const Bisection& it) { write_field(object, "bisection", it); }},
               conclusion.findings);
    return object;
  }

  static Conclusion read(const Json& json) {
    JsonFields fields(json);
    Conclusion conclusion{fields.get<std::string>("objective")};
    fields.read("candidates", std::get<Comparison>(conclusion.findings).candidates);
    fields.read("baseline", std::get<Comparison>(conclusion.findings).baseline);
    if (auto tuning = fields.get<Tuning>("tuning")) conclusion.findings = std::move(*tuning);
    if (auto bisection = fields.get<Bisection>("bisection")) conclusion.findings = std::move(*bisection);
    return conclusion;
  }
};

namespace {

template <class Value>
std::string record_of(const char* kind, const Value& value) {
  auto record = Json::object();
  record[kind] = encode(value);
  return json_line(record);
}

// The options and the plan share one object.
Json plan_object(const Run& run) {
  auto object = encode(run.options);
  write_fields(object, run.plan);
  return object;
}

void require_fit(bool fits) {
  if (!fits) throw ShapeError("it does not fit the run's plan");
}

Record parse_header(JsonFields& fields) {
  const auto format = fields.get<int>("format");
  if (!format) throw ShapeError("the field 'format' is missing");
  if (*format > run_format) {
    throw ShapeError(
        fmt::format("it has format {}, which is newer than this envtune reads ({}). Upgrade envtune", *format,
                    run_format));
  }
  Run header;
  fields.read("plan", header.options);
  fields.read("plan", header.plan);
  if (auto segment = fields.get<Segment>("sitting")) header.segments.push_back(std::move(*segment));
  require_fit(!header.segments.empty() && !header.options.program.words.empty());
  fields.read("earlier", header.earlier);
  require_fit(!header.earlier || header.earlier->winners.size() == header.plan.candidates.size());
  upgrade(header.options);
  hide_credentials(header.segments.front());
  return [header = std::move(header)](Run& run) {
    if (!run.segments.empty()) throw ShapeError("a second run starts there. Keep one run in a file");
    run = header;
  };
}

Record parse_trace(JsonFields& fields) {
  auto trace = fields.get<TraceSummary>("trace").value_or(TraceSummary{});
  auto plan = fields.get<Plan>("plan");
  // Version 1.0.0 wrote no summary, but the whole plan again with the trace's findings in it.
  if (plan) upgrade(*plan);
  if (plan && !trace.launcher) trace.launcher = fields.get<Options>("plan")->program.launcher;
  return [trace = std::move(trace), plan = std::move(plan)](Run& run) {
    if (run.trace || run.conclusion) throw ShapeError("it holds a second plan");
    if (plan)
      require_fit(
          std::ranges::none_of(run.launches, [](auto& it) { return it.request.candidate.has_value(); }));
    run.trace = trace;
    if (plan) run.plan = *plan;
  };
}

// Indices in a damaged file must not reach the code that trusts them.
Record parse_fields(JsonFields fields) {
  if (auto launch = fields.get<Launch>("launch")) {
    return [launch = std::move(*launch)](Run& run) mutable {
      require_fit(!run.segments.empty() && launch.request.candidate < run.plan.candidates.size());
      run.launches.push_back(std::move(launch));
    };
  }
  if (fields.find("envtune") != nullptr) return parse_header(fields);
  if (fields.find("trace") != nullptr || fields.find("plan") != nullptr) return parse_trace(fields);
  return [segment = fields.get<Segment>("sitting"), warning = fields.get<Note>("warning"),
          conclusion = fields.get<Conclusion>("conclusion")](Run& run) {
    require_fit(!run.segments.empty());
    if (segment) hide_credentials(run.segments.emplace_back(*segment));
    if (warning) run.warnings.push_back(*warning);
    if (!conclusion) return;
    auto* comparison = std::get_if<Comparison>(&run.conclusion.emplace(*conclusion).findings);
    require_fit(run.plan.candidates.size() == (comparison != nullptr ? comparison->candidates.size() : 0));
    require_fit(run.earlier.has_value() == (comparison != nullptr && comparison->baseline));
    if (comparison != nullptr) upgrade(*comparison, run.launches);
  };
}

}  // namespace

std::string header_record(const Run& run) {
  Json header{{"envtune", "run"},
              {"format", run_format},
              {"plan", plan_object(run)},
              {"sitting", encode(run.segments.front())}};
  write_field(header, "earlier", run.earlier);
  return json_line(header);
}

std::string trace_record(const Run& run) {
  if (!run.options.trace_chooses()) return record_of("trace", run.trace);
  return json_line({{"trace", encode(run.trace)}, {"plan", plan_object(run)}});
}

std::string segment_record(const Segment& segment) { return record_of("sitting", segment); }
std::string launch_record(const Launch& launch) { return record_of("launch", launch); }
std::string warning_record(const Note& warning) { return record_of("warning", warning); }
std::string conclusion_record(const Conclusion& conclusion) { return record_of("conclusion", conclusion); }

Record parse_record(std::string_view line) {
  if (trim(line).empty()) return [](Run&) {};
  const auto json = Json::parse(line, nullptr, false);
  if (!json.is_object()) throw ShapeError("it is not a JSON object");
  try {
    return parse_fields(JsonFields(json));
  } catch (const WrongValue& error) {
    throw ShapeError(fmt::format("the field '{}' cannot be {}", error.key, error.found));
  }
}

bool add_note(Notes& notes, Note note) {
  const auto facts = encode(note);
  if (std::ranges::any_of(notes, [&](const Note& known) { return encode(known) == facts; })) return false;
  notes.push_back(std::move(note));
  return true;
}

}  // namespace envtune
