#!/usr/bin/env python3
"""Time `envtune report` on sweeps of 10,000 real launches and a long tune, and Chromium's drawing of the page.

Writing is compared with Python merely parsing the same run file, and drawing with an empty page.
Each time is the least of a few. Exits 1 when a page misses a target.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

LAUNCHES = 10_000
TUNING_ROUNDS = 1_000  # Each is tested against all before it, so 5,000 would take many minutes.
MOST_SECONDS = 1.0
MOST_BYTES = 5_000_000

# Reports as many noisy metrics as its argument says. FAST halves the first.
PROGRAM = r"""
for ((i = 0; i < $1; ++i)); do
  value=$(( (i == 0 && ${FAST:-0} ? 500 : 1000) + RANDOM % 40 ))
  echo "envtune: {\"name\": \"metric_$i\", \"value\": $value.5, \"unit\": \"ms\", \"better\": \"lower\"}"
done
"""
# Settings and metrics: a long try, a sweep as wide as one of bench, and the widest sweep.
SHAPES = [(1, 1), (49, 16), (999, 16)]

# Its argument, a batch size, and each of the variables give it speed. The batch costs latency.
SERVER = r"""
rate=$(( $1 * (100 + ${A:-0} + ${B:-0} + ${C:-0}) + RANDOM % 400 ))
echo "envtune: {\"name\": \"rate\", \"value\": $rate.5, \"unit\": \"tok/s\", \"better\": \"higher\"}"
echo "p99: $(( $1 * 2 + RANDOM % 10 )) ms"
"""


def sweep_words(settings: int, metrics: int) -> list[str]:
    words = [f"FAST={n}" if n % 10 == 1 else f"OTHER={n}" for n in range(1, settings + 1)]
    words += ["--warmup=0", f"--runs={LAUNCHES // (settings + 1)}"]
    return ["sweep", *words, "--", "bash", "-c", PROGRAM, "bash", str(metrics)]


def tune_words() -> list[str]:
    words = [f"{name}={n}" for name in "ABC" for n in (5, 10, 20, 40)]
    words += ["--param=batch=32,8,16,64,128,256", "--require=p99<=200ms", "--no-check"]
    # The search ends by itself, so it is the confirmation that makes the run long.
    words += [f"--min-runs={TUNING_ROUNDS}", f"--max-launches={LAUNCHES}", "--seed=1"]
    return ["tune", *words, "--", "bash", "-c", SERVER, "bash", "{batch}"]


def least_seconds(action: Callable[[], object], repeats: int = 3) -> float:
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        action()
        times.append(time.perf_counter() - start)
    return min(times)


def run_quietly(command: list[str | Path]) -> None:
    subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)


def drawing_seconds(chromium: str, page: Path) -> float:
    flags = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking"]
    flags += ["--disable-component-update", "--disable-sync", f"--user-data-dir={page.parent}/profile"]
    flags += ["--window-size=1200,2000", f"--screenshot={page.parent}/page.png"]
    flags += ["--no-sandbox"] if os.geteuid() == 0 else []
    return least_seconds(lambda: run_quietly([chromium, *flags, page.as_uri()]))


def measure(envtune: Path, folder: Path, name: str, words: list[str]) -> bool:
    run, page = folder / f"{name}.jsonl", folder / f"{name}.html"
    if not run.exists():
        run_quietly([envtune, words[0], f"--out={run}", *words[1:]])
    writing = least_seconds(lambda: run_quietly([envtune, "report", run, "-o", page]))
    parsing = least_seconds(lambda: sum(len(json.loads(line)) for line in run.read_bytes().splitlines()))
    size = page.stat().st_size
    line = f"{name}: {size / 1e6:.2f} MB"
    line += f", written in {writing:.2f} s ({writing / parsing:.1f}x Python's parsing)"
    drawing = 0.0
    if chromium := shutil.which("chromium"):
        empty = folder / "empty.html"
        empty.write_text("<!doctype html>")
        drawing = drawing_seconds(chromium, page) - drawing_seconds(chromium, empty)
        line += f", drawn in {drawing:.2f} s more than an empty page"
    print(line, flush=True)
    return size < MOST_BYTES and max(writing, drawing) < MOST_SECONDS


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("envtune", type=Path, help="an optimised build")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="keep the runs and pages here, and reuse the runs")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["XDG_STATE_HOME"] = scratch
        folder = (arguments.keep or Path(scratch)).resolve()
        folder.mkdir(exist_ok=True)
        runs = {f"{settings}x{metrics}": sweep_words(settings, metrics) for settings, metrics in SHAPES}
        runs["tune"] = tune_words()
        met = [measure(arguments.envtune.resolve(), folder, name, words) for name, words in runs.items()]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
