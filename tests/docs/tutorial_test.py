"""Runs docs/tutorial.md as a new user would: tutorial_test.py ENVTUNE.

Its `sh` blocks run in one shell, and every command must succeed. A `text` block holds lines that the block before it
must print, in that order. Figures may differ, and `…` stands for any text.
"""

import os
import re
import subprocess
import sys
import tempfile
import unittest
from dataclasses import dataclass, field
from pathlib import Path

from markdown import ROOT, Page

ENVTUNE = Path(sys.argv.pop(1)).resolve()
POCL = Path("/etc/OpenCL/vendors/pocl.icd")
END_OF_STEP = "--- end of step ---"
# A number within a name or a setting, as in fp32 or A=1, is no figure.
FIGURE = re.compile(r"(?<![\w=.])\d+(?:[.,]\d+)*(?:×|%| (?:[mu]?s|[KMG]iB)\b)?")
ANY_FIGURE = r"[\d.,]+(?:×|%| [mu]?s| [KMG]iB)?"


@dataclass
class Step:
    commands: str
    shown_lines: list[str] = field(default_factory=list)


def read_steps():
    steps = []
    for block in Page(ROOT / "docs/tutorial.md").blocks:
        if block.language == "sh":
            steps.append(Step(block.text))
        else:
            steps[-1].shown_lines += [line for line in block.text.splitlines() if line.strip(" …")]
    return steps


def on_one_line(text):
    """Columns and wrapping move with the figures."""
    return " ".join(text.split())


def pattern_of(shown_line):
    parts = on_one_line(shown_line).split("…")
    return re.compile(".*?".join(ANY_FIGURE.join(map(re.escape, FIGURE.split(part))) for part in parts))


class Tutorial(unittest.TestCase):
    def assert_prints(self, step, output):
        text, position = on_one_line(output), 0
        for line in step.shown_lines:
            found = pattern_of(line).search(text, position)
            self.assertTrue(found, f"\n{step.commands}did not print\n{line}\nbut\n{output}")
            position = found.end()

    def test_every_step_works_as_shown(self):
        steps = read_steps()
        home = Path(self.enterContext(tempfile.TemporaryDirectory()))
        environment = {"HOME": str(home), "PATH": f"{ENVTUNE.parent}:/usr/bin:/bin", "LANG": "C.UTF-8"}
        # In some containers it alone leads to the GPU's driver.
        if libraries := os.environ.get("LD_LIBRARY_PATH"):
            environment["LD_LIBRARY_PATH"] = libraries
        # The page shows a machine without a GPU, where PoCL is the only OpenCL driver.
        if POCL.exists():
            environment |= {"OCL_ICD_VENDORS": str(POCL), "OCL_ICD_FILENAMES": POCL.read_text().strip()}
        ran = subprocess.run(
            ["bash", "-e", "-o", "pipefail", "-c", "".join(f"{step.commands}echo '{END_OF_STEP}'\n" for step in steps)],
            cwd=home,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
        )
        print(ran.stdout)
        *outputs, unfinished = ran.stdout.split(END_OF_STEP)
        if ran.returncode != 0:
            self.fail(f"\n{steps[len(outputs)].commands}exited with {ran.returncode}:\n{unfinished}")
        for step, output in zip(steps, outputs, strict=True):
            self.assert_prints(step, output)
        self.assertIn("<svg", (home / "envtune-tutorial/envtune-report.html").read_text(encoding="utf-8"))


if __name__ == "__main__":
    unittest.main()
