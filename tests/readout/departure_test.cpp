#include "readout/departure.hpp"

#include <fmt/format.h>

#include "readout/read.hpp"
#include "support/catch.hpp"

using namespace envtune;
using test::read_streams;

namespace {

using Texts = std::vector<std::string>;

struct Logs {
  explicit Logs(const Texts& texts) {
    for (const auto& text : texts) summaries.push_back(read_streams(text).log);
    for (const auto& summary : summaries) all.push_back(&summary);
  }
  std::vector<LogSummary> summaries;
  std::vector<const LogSummary*> all;
};

std::optional<LogDeparture> departure_of(const std::string& candidate, const Texts& baselines,
                                         LogExtent extent = LogExtent::whole) {
  return find_departure(read_streams(candidate).log, Logs(baselines).all, extent);
}

std::string kind_of(const std::string& candidate, const Texts& baselines,
                    LogExtent extent = LogExtent::whole) {
  const auto departure = departure_of(candidate, baselines, extent);
  return departure ? std::string(name_of(departure->kind)) : "none";
}

void check_added_lines(const std::string& kind, const Texts& lines) {
  for (const auto& line : lines) {
    CAPTURE(line);
    CHECK(kind_of("start\n" + line + "\ndone\n", {"start\ndone\n", "start\ndone\n"}) == kind);
  }
}

std::string steps(const std::string& format, int first, int last, int stride = 1) {
  std::string log;
  for (int step = first; step <= last; step += stride) log += fmt::format(fmt::runtime(format), step);
  return log;
}

}  // namespace

TEST_CASE("a clear sign of failure is a departure") {
  check_added_lines("error", {"error: out of memory",
                              "Error: cannot open the file",
                              "ERROR could not connect",
                              "[error] bad input",
                              "Traceback (most recent call last):",
                              "ValueError: shapes differ",
                              "RuntimeError: CUDA error: invalid argument",
                              "torch.OutOfMemoryError: tried 2.00 GiB",
                              "Segmentation fault (core dumped)",
                              "Killed",
                              "sh: line 1: 412 Killed  python x.py",
                              "worker 3 was killed by signal 9",
                              "WARNING: worker (pid 12) exited unexpectedly",
                              "worker 0 failed",
                              "fatal: no such device",
                              "CUDA error 700 at kernel.cu:12",
                              "panic: index out of range",
                              "thread 'main' panicked at src/main.rs:2:5",
                              "terminate called after throwing an instance of 'std::runtime_error'",
                              "main: Assertion `n > 0' failed.",
                              "Result = FAIL",
                              "Verification FAILED",
                              "time=12:00:01 level=error msg=\"no space\"",
                              "{\"error\": \"model not found\"}",
                              "Error loading model",
                              "main: failed to load model",
                              "ERROR: kernel failed using 4 streams",

                              "error: 3 workers are gone",
                              "Exception in thread \"main\"",
                              "NaN detected in gradients",
                              "sh: 1: solver: not found",
                              "cat: data.bin: No such file or directory",
                              "Aborted (core dumped)",
                              "CUDA out of memory. If memory is fragmented, try another setting"});
  CHECK(departure_of("", {"a"}) == std::nullopt);
  const auto silent = read_streams("").log;
  const std::array baselines{&silent};
  CHECK(find_departure(read_streams("", "error: out of memory\n").log, baselines, LogExtent::whole)
            .value()
            .line == "error: out of memory");
}

TEST_CASE("nan and inf are departures where a number stands") {
  check_added_lines("not-finite",
                    {"loss nan time: 0.700", "loss: inf", "{'loss': nan, 'epoch': 1.0}", "residual = -nan",
                     "loss is NaN", "0.5 nan 0.25", "tensor([nan, nan])", "time: nan"});
  CHECK(kind_of("best inf\nloss nan\n", {"best inf\nloss 1\n"}) == "not-finite");
  CHECK(kind_of("best inf\nloss 2\n", {"best inf\nloss 1\n"}) == "none");
}

TEST_CASE("a fall back to the CPU is a departure") {
  check_added_lines(
      "cpu-fallback",
      {"warning: GPU unavailable, falling back to the CPU", "FP16 is not supported; fell back to CPU",
       "Using CPU.", "Using device: cpu", "No GPU found", "CUDA is not available, running on CPU",
       "WARN no CUDA-capable device is detected", "device=cpu", "running on the CPU instead"});
  CHECK(kind_of("no GPU found\n", {"Using CPU\n"}) == "none");
}

TEST_CASE("remarks, settings and figures are no departure") {
  check_added_lines("none", {"UserWarning: this option is experimental",
                             "warning: failed to set the affinity",
                             "W0311 14:07:21.1 12 a.cc:9] lookup failed",
                             "NCCL INFO Failed to open libibverbs.so",
                             "0 errors",
                             "errors: 0, failed: 0",
                             "10 passed, 0 failed in 1.2s",
                             "no error",
                             "error: none",
                             "{\"error\": null}",
                             "max error: 1.5e-06",
                             "L2 error 0.0012",
                             "error correction is enabled",
                             "on_error=raise",
                             "--ignore-error",
                             "max_errors=5",
                             "error checking: off",
                             "warning: a large batch may run out of memory",
                             "connection failed, retrying in 2 s",
                             "failed to open the cache, using defaults",
                             "CUDA_LAUNCH_BLOCKING=1",
                             "using 4 CPU threads",
                             "using CPU affinity 0-3",
                             "falling back to the default kernel",
                             "cpu fallback: disabled",
                             "PYTORCH_ENABLE_MPS_FALLBACK=1",
                             "CPU time: 1.5 s",
                             "GPU memory: 1524 MiB",
                             "timeout=inf",
                             "max_norm: inf",
                             "inf it/s",
                             "12:00:01 INF ready",
                             "number of nan iterations: 0",
                             "nan checks are on",
                             "rps=0.0 avg_msec=-nan",
                             "stddev: nan",
                             "inference info",
                             "threads=1 time: 0.700",
                             "Error rate: 0.00%",
                             "Failed requests:        0",
                             "exception handling enabled",
                             "abort_on_error=1",
                             "killed: 0",
                             "OOM retries: 0",
                             "FAIL_FAST=1",
                             "CHECK_NAN=1",
                             "The knight killed the dragon.",
                             "ignore_errors=1",
                             "ERROR: The median and mean for the total time are far apart",
                             "pass: 10 FAIL: 0"});
}

TEST_CASE("an error that the baseline prints too is no departure") {
  const Texts baselines{"ok\n", "12:00:01 error: no display 0x1f3a, running headless (pid 4)\nok\n"};
  CHECK(kind_of("12:09:31 error: no display 0x77b0, running headless (pid 9)\nok\n", baselines) == "none");
  CHECK(kind_of("error: no space\nok\n", baselines) == "error");
}

TEST_CASE("more failures than the baseline counts are a departure") {
  const auto more = departure_of("requests failed: 40\n", {"requests failed: 0\n"}).value();
  CHECK(more.kind == DepartureKind::more_failures);
  CHECK(more.line == "requests failed: 40");
  CHECK(more.actual == 40);
  check_added_lines(
      "more-failures",
      {"8 passed, 2 failed in 1.2s", "found 3 errors", "Non-2xx or 3xx responses: 40",
       "Socket errors: connect 0, read 5", "http_req_failed....: 4.50%", "{\"failures\": 2}",
       "40 of 100 requests failed", "40 requests failed", "failed: 40/100", "Error rate: 40.0%"});
  CHECK(kind_of("errors: 9\n", {"errors: 4\n", "errors: 7\n"}) == "none");
  CHECK(kind_of("errors: 40\n", {"errors: 4\n", "errors: 7\n"}) == "more-failures");
  CHECK(kind_of("errors: 1\n", {"errors: 2\n", "errors: 2\n"}) == "none");
}

TEST_CASE("stopping short of the baseline's steps is a departure") {
  for (const auto* format :
       {"step {} time: 1.0\n", "Epoch {}/10\n", "\r{}/10 [00:01<00:02, 3.1it/s]", "{{\"global_step\": {}}}\n",
        "[{}/10] ok\n", "iteration {} of 10\n", "processed item {}\n"}) {
    CAPTURE(format);
    const Texts baselines(2, steps(format, 1, 10) + "\ndone\n");
    const auto departure = departure_of(steps(format, 1, 3) + "\ndone\n", baselines).value_or(LogDeparture{});
    CHECK(departure.kind == DepartureKind::fewer_steps);
    CHECK(departure.expected == 10);
    CHECK(departure.actual == 3);
    CHECK(kind_of(steps(format, 1, 3), baselines, LogExtent::partial) == "none");
    CHECK(kind_of(baselines[0], baselines) == "none");
  }
}

TEST_CASE("a log by the clock, or of other batches, may be shorter") {
  CHECK(kind_of(steps("{}% time: 0.7\r", 25, 100, 25), Texts(2, steps("{}% time: 1.0\r", 10, 100, 10))) ==
        "none");
  CHECK(kind_of(steps("step {}\n", 30, 90, 30), Texts(2, steps("step {}\n", 20, 100, 20))) == "none");
  CHECK(kind_of(steps("step {}\n", 1, 20), {steps("step {}\n", 1, 41), steps("step {}\n", 1, 43)}) == "none");
  CHECK(kind_of(steps("batch {}/5\n", 1, 5), Texts(2, steps("batch {}/10\n", 1, 10))) == "none");
  CHECK(kind_of("working\ndone\n", Texts(2, "working\nworking\nworking\ndone\n")) == "none");
  CHECK(kind_of(steps("elapsed {} s\n", 1, 2) + "done\n",
                Texts(2, steps("elapsed {} s\n", 1, 5) + "done\n")) == "none");
}

TEST_CASE("a missing closing line is a departure") {
  const Texts baselines{"worker 12 up\nworker 12 finished\n", "worker 77 up\nworker 77 finished\n"};
  CHECK(departure_of("worker 31 up\n", baselines).value().line == "worker 12 finished");
  CHECK(kind_of("", baselines) == "no-closing-line");
  CHECK(kind_of("worker 31 up\n", baselines, LogExtent::partial) == "none");
  CHECK(kind_of("worker 31 up\n", {baselines[0]}) == "none");
  CHECK(kind_of(baselines[0] + "cache statistics follow\n", baselines) == "none");
  CHECK(kind_of("chose the fused kernel\n", Texts(2, "chose the plain kernel\n")) == "none");
  CHECK(kind_of("ok\nfortune favours few\n", {"ok\nmeasure twice\n", "ok\nhaste makes waste\n"}) == "none");
  CHECK(kind_of("ok\n", Texts(2, "ok\na.py:3: UserWarning: slow path\n  call(x)\n")) == "none");

  const auto remarks = read_streams("ok\n", "plugin registered\n").log;
  const std::array both{&remarks, &remarks};
  CHECK_FALSE(find_departure(read_streams("ok\n").log, both, LogExtent::whole));
}

TEST_CASE("results are found by their labels, whatever else is on the line") {
  const auto log =
      read_streams(
          "12:00:01 step 4 loss 0.412 loss scale: 1024 lr 3e-4 peak 1524 MiB time: 0.7\nchecksum: "
          "9f3a77c1d2\n"
          "max error 1.5e-06, label smoothing 0.1, dropout rate 0.2, energy 12.5 J, sha256 1435.27k\n",
          "val_acc=74.2% grad_norm=1.2 loss_weight=2\n")
          .log;
  Texts found;
  for (const auto& result : log.results)
    found.push_back(
        fmt::format("{}={} {}", result.name, result.values.back().printed, result.values.back().step));
  CHECK(found == Texts{"loss=0.412 step 4", "checksum=9f3a77c1d2 ", "max error=1.5e-06 ", "val_acc=74.2 "});
}

TEST_CASE("results are compared at a step that all launches reached") {
  const auto printed = [](const Texts& texts, LogExtent extent) {
    const Logs logs(texts);
    std::vector<AlignedResult> aligned;
    for (const auto& result : logs.all.front()->results) {
      if (auto shared = align_result(result.id, logs.all, extent)) aligned.push_back(std::move(*shared));
    }
    return aligned.empty() ? Texts() : aligned[0].printed;
  };
  const std::string format = "step {0} loss 0.{0}\n";
  CHECK(printed({steps(format, 1, 9), steps(format, 3, 9, 3)}, LogExtent::whole) == Texts{"0.9", "0.9"});
  CHECK(printed({steps(format, 1, 9), steps(format, 1, 5)}, LogExtent::partial) == Texts{"0.4", "0.4"});
  CHECK(printed({steps(format, 2, 8, 2), steps(format, 3, 9, 3)}, LogExtent::whole).empty());
  CHECK(printed({steps("loss 0.{}\n", 1, 9), steps("loss 0.{}\n", 1, 3)}, LogExtent::partial) ==
        Texts{"0.2", "0.2"});
  CHECK(printed({"accuracy 0.95\n", "accuracy 0.10\n"}, LogExtent::whole) == Texts{"0.95", "0.10"});
  CHECK(printed({"accuracy 0.95\n", "done\n"}, LogExtent::whole).empty());
}
