"""What the tests of the pages share: a scratch home, envtune, one browser, and the checks that every page must pass.

`page_test_case.py ENVTUNE` runs every *_test.py here, and `NAME_test.py ENVTUNE [TEST...]` runs one.
Both exit 77, a skip, without Chromium.
"""

import atexit
import functools
import json
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from types import SimpleNamespace

from chromium import Browser, find_chromium

HERE = Path(__file__).resolve().parent
# Where .ci/test.sh puts it.
AXE = Path(os.environ.get("AXE_CORE") or HERE.parents[1] / "build-tools/axe-core/node_modules/axe-core/axe.min.js")

# Each text whose contrast with what lies behind it is under 4.5, as WCAG defines it.
FAINT_TEXTS = """(() => {
  const luminance = (colour) => colour.match(/[\\d.]+/g).slice(0, 3)
    .map((c) => (c /= 255) <= 0.04045 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4)
    .reduce((sum, c, i) => sum + c * [0.2126, 0.7152, 0.0722][i], 0.05);
  const behind = (element) => {
    const colour = element ? getComputedStyle(element).backgroundColor : "rgb(255, 255, 255)";
    return colour.startsWith("rgba") ? behind(element.parentElement) : colour;
  };
  const ink = (element) => getComputedStyle(element)[element instanceof SVGElement ? "fill" : "color"];
  return [...document.querySelectorAll("main *:not(title, desc)")]
    .filter((element) => [...element.childNodes].some((node) => node.data?.trim()))
    .filter((element) => Math.abs(Math.log(luminance(ink(element)) / luminance(behind(element)))) < Math.log(4.5))
    .map((element) => element.outerHTML.slice(0, 100));
})()"""

SERIOUS_VIOLATIONS = """axe.run({ preload: false, resultTypes: ["violations"] }).then(({ violations }) => violations
  .filter(({ impact }) => ["serious", "critical"].includes(impact))
  .map(({ id, nodes }) => `${id} in ${nodes.length}: ${nodes[0].html.slice(0, 200)} ${nodes[0].failureSummary}`))"""


@functools.cache
def shared_browser():
    profile = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
    atexit.register(profile.cleanup)
    browser = Browser(find_chromium(), profile.name)
    atexit.register(browser.close)
    return browser


class PageTestCase(unittest.TestCase):
    maxDiff = None

    @classmethod
    def setUpClass(cls):
        scratch = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        cls.addClassCleanup(scratch.cleanup)
        cls.home = Path(scratch.name)
        cls.browser = shared_browser()

    @classmethod
    def run_envtune(cls, *arguments, env=None, status=0):
        """Runs it in the scratch home, with `env` as its only other variables. With status=None, any exit code does."""
        environment = {"PATH": os.environ["PATH"], "HOME": str(cls.home), **(env or {})}
        words = [os.environ["ENVTUNE"], *map(str, arguments)]
        result = subprocess.run(words, cwd=cls.home, env=environment, input="", capture_output=True, text=True)
        if status not in (None, result.returncode):
            raise AssertionError(f"{words} exited {result.returncode}:\n{result.stdout}{result.stderr}")
        return result

    @classmethod
    def envtune(cls, command, *arguments, **options):
        """What the command prints with --json."""
        return json.loads(cls.run_envtune(command, "--json", *arguments, **options).stdout)

    def each(self, selector, expression="it.textContent"):
        """A JavaScript expression's value for each element `it` that matches."""
        return self.browser.value(f"[...document.querySelectorAll({selector!r})].map((it) => {expression})")

    def box(self, selector):
        """The first match's left, top, right, bottom, width and height, in pixels from the window's corner."""
        boxes = self.each(selector, "it.getBoundingClientRect().toJSON()")
        self.assertTrue(boxes, f"nothing matches {selector}")
        return SimpleNamespace(**boxes[0])

    def assert_on_first_screen(self, selector):
        """The first match can be seen whole without scrolling."""
        box = self.box(selector)
        self.assertGreater(box.height, 0, f"{selector} is hidden")
        self.assertGreaterEqual(box.top, 0, selector)
        self.assertLessEqual(box.bottom, self.browser.value("innerHeight"), selector)

    def check_page(self, page):
        """What every page must pass. It is loaded once, and left with everything unfolded."""
        self.browser.open(page)
        self.each("details", "it.open = true")
        for check in (
            self.check_self_contained,
            self.check_links,
            self.check_widths,
            self.check_contrast,
            self.check_axe,
        ):
            with self.subTest(check.__name__, page=Path(page).name):
                check()
            self.browser.emulate()

    def check_self_contained(self):
        requests = [event["request"]["url"] for event in self.browser.seen("Network.requestWillBeSent")]
        self.assertEqual(len(requests), 1, requests)
        self.assertEqual(self.browser.seen("Runtime.exceptionThrown") + self.browser.seen("Log.entryAdded"), [])

    def check_links(self):
        identifiers = self.each("[id]", "it.id")
        self.assertEqual(len(identifiers), len(set(identifiers)), "an id is used twice")
        self.assertLessEqual(set(self.each("[href^='#']", "it.getAttribute('href').slice(1)")), set(identifiers))

    def check_widths(self):
        for width, media in ((320, "screen"), (390, "screen"), (700, "print")):
            self.browser.emulate(width=width, media=media)
            self.assertLessEqual(self.browser.value("document.documentElement.scrollWidth"), width, media)

    def check_contrast(self):
        for scheme, media in (("light", "screen"), ("dark", "screen"), ("dark", "print")):
            self.browser.emulate(scheme=scheme, media=media)
            self.assertEqual(self.browser.value(FAINT_TEXTS), [], (scheme, media))

    def check_axe(self):
        if not AXE.is_file():
            reason = "no axe-core; .ci/test.sh fetches it, or name its axe.min.js in AXE_CORE"
            print(f'\nSKIPPED "report_accessibility": {reason}')
            self.skipTest(reason)
        self.browser.value(AXE.read_text() + ";0")
        for width, scheme in ((1200, "light"), (390, "dark")):
            self.browser.emulate(width=width, scheme=scheme)
            self.assertEqual(self.browser.value(SERIOUS_VIOLATIONS), [], (width, scheme))


def main(**options):
    os.environ["ENVTUNE"] = str(Path(sys.argv.pop(1)).resolve())
    if not find_chromium():
        print('SKIPPED "report_browser": no chromium on the PATH; install it, or name it in CHROMIUM')
        sys.exit(77)
    unittest.main(**options)


if __name__ == "__main__":
    main(module=None, argv=[sys.argv[0], "discover", str(HERE), "*_test.py", *sys.argv[2:]])
