#include <fmt/format.h>

#include <cmath>

#include "readout/read.hpp"
#include "support/catch.hpp"
#include "support/sandbox.hpp"
#include "text/json.hpp"

using namespace envtune;
using test::read_streams;

namespace {

double gain_of(const Figure& figure, const Readout& slow, const Readout& fast) {
  const auto* other = counterpart(figure, ids_of(slow.figures), fast.figures);
  REQUIRE(other != nullptr);
  const auto before = reduce(figure.readings, Reduce::last, figure.readings.unit);
  const auto after = reduce(other->readings, Reduce::last, figure.readings.unit);
  REQUIRE(after);
  const double ratio = read_beside(*after, *before).value / read_beside(*before, *after).value;
  return figure.better == Better::higher ? ratio : 1 / ratio;
}

void check_gains(const Readout& slow, const Readout& fast, const std::vector<double>& gains,
                 const std::string& label) {
  const auto headlines = headline_figures(slow.figures);
  CHECK(headlines.empty() == gains.empty());
  for (const auto* figure : headlines) {
    const double gain = gain_of(*figure, slow, fast);
    CAPTURE(figure->name, gain);
    CHECK(std::ranges::any_of(gains, [&](double right) { return std::abs(gain / right - 1) < 0.02; }));
  }
  if (label.empty()) return;
  const auto* picked = pick_figure(slow.figures, label);
  REQUIRE(picked != nullptr);
  CHECK(gain_of(*picked, slow, fast) == Approx(gains.at(0)).epsilon(0.02));
}

std::string one_side(std::string text, bool is_fast) {
  for (auto at = text.find("«"); at != std::string::npos; at = text.find("«")) {
    const auto middle = text.find("¦", at);
    const auto end = text.find("»", middle);
    const auto kept =
        is_fast ? text.substr(middle + 2, end - middle - 2) : text.substr(at + 2, middle - at - 2);
    text.replace(at, end + 2 - at, kept);
  }
  for (auto at = text.find("\\t"); at != std::string::npos; at = text.find("\\t")) text.replace(at, 2, "\t");
  return text;
}

std::vector<std::string> headline_names(const Readout& readout) {
  std::vector<std::string> names;
  for (const auto* figure : headline_figures(readout.figures)) names.push_back(figure->name);
  return names;
}

}  // namespace

TEST_CASE("the headline and a picked figure give the true gain of well-known programs") {
  const auto cases =
      Json::parse(os::read_file(test::source_path("tests/readout/cases/outputs.json")))["cases"];
  REQUIRE(cases.size() == 39);
  for (const auto& pair : cases) {
    CAPTURE(pair["program"]);
    const auto read = [&](const std::string& text) {
      return pair["stream"] == "stdout" ? read_streams(text) : read_streams("", text);
    };
    const auto slow = read(pair["slow"]);
    const auto fast = read(pair["fast"]);
    check_gains(slow, fast, pair["gains"], pair["label"].is_null() ? "" : pair["label"]);
    for (const auto* figure : headline_figures(slow.figures))
      CHECK(counterpart(*figure, ids_of(slow.figures), fast.figures)->id == figure->id);
  }
}

TEST_CASE("each kind of format gives its true gain") {
  const auto text = os::read_file(test::source_path("tests/readout/cases/formats.txt"));
  const auto cases = Pattern(R"((?s)^=== (.*?) ; (.*?) ; (.*?)\n(.*?)(?=^=== |\z))").matches(text);
  REQUIRE(cases.size() > 50);
  for (const auto& parts : cases) {
    CAPTURE(parts[0]);
    std::vector<double> gains;
    for (const auto gain : split(parts[1], ' ')) {
      if (gain != "-") gains.push_back(std::stod(std::string(gain)));
    }
    const std::string output(parts[3]);
    check_gains(read_streams(one_side(output, false)), read_streams(one_side(output, true)), gains,
                parts[2] == "-" ? "" : std::string(parts[2]));
  }
}

TEST_CASE("a figure has a name, a direction, a resolution and its line") {
  const auto readout = read_streams("", "\x1b[1mepoch 3\x1b[0m   Speed:\t12.50 MH/s\n");
  REQUIRE(readout.figures.size() == 1);
  const auto& figure = readout.figures[0];
  CHECK(figure.name == "Speed");
  CHECK(figure.better == Better::higher);
  CHECK(figure.readings.unit.text == "MH/s");
  CHECK(figure.readings.resolution == Approx(0.01));
  CHECK(figure.line == "epoch 3 Speed: 12.50 MH/s");
  CHECK_THAT(read_streams(std::string(900, '.') + " took 1.5 s\n").figures.at(0).line, mentions("1.5 s"));
}

TEST_CASE("a rate that ends a sentence is not named by the words before it") {
  CHECK(read_streams("Generated 192 tokens at 51.1 tok/s\n").figures.at(0).name == "speed");
  CHECK(read_streams("format 51.1 tok/s\n").figures.at(0).name == "format tok/s");
}

TEST_CASE("rows of equal standing are all headlines, in the order printed") {
  const auto table = read_streams("| test | t/s |\n|--|--|\n| pp512 | 90.1 |\n| tg128 | 9.5 |\n");
  CHECK(headline_names(table) == std::vector<std::string>{"pp512 t/s", "tg128 t/s"});
  CHECK(pick_figure(table.figures, "TG128")->readings.last == 9.5);
  CHECK(pick_figure(table.figures, "latency") == nullptr);
}

TEST_CASE("a figure that a launch lacks is not replaced by another") {
  const auto usual = read_streams("read: 5.5 MB/s\nwrite: 2.5 MB/s\n");
  CHECK(counterpart(usual.figures[0], ids_of(usual.figures), read_streams("write: 2.5 MB/s\n").figures) ==
        nullptr);
}

TEST_CASE("readings are reduced in the unit that is asked for") {
  const auto readings = read_streams("0.25s/it\n2.00it/s\n1.00it/s\n8.00it/s\n").figures.at(0).readings;
  const auto rate = *parse_unit("it/s");
  CHECK(readings.count == 4);
  CHECK(readings.unit.text == "s/it");
  CHECK(reduce(readings, Reduce::last, rate)->value == Approx(8));
  CHECK(reduce(readings, Reduce::last, rate)->resolution == Approx(0.01));
  CHECK(reduce(readings, Reduce::min, rate)->value == Approx(1));
  CHECK(reduce(readings, Reduce::max, rate)->value == Approx(8));
  CHECK(reduce(readings, Reduce::sum, rate)->value == Approx(15));
  CHECK(reduce(readings, Reduce::mean, rate)->value == Approx(3.75));
  CHECK(reduce(readings, Reduce::median, readings.unit)->value == Approx(0.375));
  CHECK_FALSE(reduce(readings, Reduce::last, *parse_unit("MB/s")));
}

TEST_CASE("a decimal comma in one reading settles the others") {
  CHECK(read_streams("took 1,500 s\ntook 0,500 s\ntook 2,000 s\n").figures.at(0).readings.sum == Approx(4));
}

TEST_CASE("many readings keep their medians, and many labels keep the closing summary") {
  std::string log;
  for (int i = 1; i <= 5000; ++i) log += fmt::format("latency {}.0 ms\ncase{} took 1.5 s\n", i, i % 400);
  const auto readout = read_streams(log + "throughput 7.5 req/s\n");
  const auto& latency = readout.figures.at(0).readings;
  CHECK(latency.count == 5000);
  CHECK(latency.median == Approx(2500).epsilon(0.01));
  CHECK(readout.figures.size() == 256);
  CHECK(headline_names(readout) == std::vector<std::string>{"throughput"});
}

TEST_CASE("a running program's figures can be asked for") {
  const OutputPatterns patterns{.objective = Pattern(R"(loss (\S+))")};
  OutputReader reader(patterns);
  CHECK(reader.figures().empty());
  for (int i = 1; i <= 12; ++i) {
    CHECK(repeats_a_rate(reader.figures()) == (i > 10));
    reader.feed(os::Stream::err, fmt::format("step {} loss 0.5 4{}.5 it/s\n", i, i));
  }
  const auto figures = reader.figures();
  CHECK(headline_figures(figures).at(0)->readings.count == 12);
  CHECK(reader.objective_count() == 12);
}

TEST_CASE("other numbers and percentiles are found by their labels") {
  const auto readout = read_streams(
      "peak memory: 5.5 GiB\nhit rate 93.5%\n{\"mem_mb\": 512}\n  99%   24.5ms\n95th percentile: 3 s\n");
  const auto in = [](const Figure* figure, const char* unit) {
    REQUIRE(figure != nullptr);
    return reduce(figure->readings, Reduce::last, *parse_unit(unit)).value().value;
  };
  CHECK(in(pick_figure(readout.numbers, "peak memory"), "MiB") == Approx(5632));
  CHECK(in(pick_figure(readout.numbers, "hit rate"), "%") == Approx(93.5));
  CHECK(in(pick_figure(readout.numbers, "mem_mb"), "GB") == Approx(0.512));
  CHECK(in(pick_figure(readout.figures, "p99"), "s") == Approx(0.0245));
  CHECK(in(pick_figure(readout.figures, "p95"), "ms") == Approx(3000));
}
