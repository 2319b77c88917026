"""Reports of runs in a real browser. Usage: browser_test.py ENVTUNE [TEST...]."""

import json
import os
import shlex
from pathlib import Path

from page_test_case import PageTestCase, main

MARKUP = "</pre><img src=x onerror=document.title=1><script>document.title=2</script>"
PROGRAM = f"""
[ -z "$FAIL" ] || {{ echo '{MARKUP}' >&2; exit 1; }}
[ -z "$CRASH" ] || {{ echo 'illegal memory access' >&2; kill -SEGV $$; }}
load=$(( ${{OMP_NUM_THREADS:-100}} * ${{LOAD:-100}} / ${{1:-100}} ))
echo 'envtune: {{"name": "load", "value": '$load'.000, "unit": "ms", "better": "lower"}}'
echo 'envtune: {{"name": "<i>rate", "value": '${{RATE:-${{LOAD:-100}}}}'.000, "unit": "GB/s", "better": "higher"}}'
echo 'sum: 42'
"""
SCREENS = ((1280, 720), (390, 844))

SMALL_TEXTS = """[...document.querySelectorAll("main *")]
  .filter((it) => it.checkVisibility() && [...it.childNodes].some((node) => node.data?.trim()))
  .filter((it) => parseFloat(getComputedStyle(it).fontSize) < 12)
  .map((it) => it.outerHTML.slice(0, 100))"""


class Reports(PageTestCase):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        (cls.home / "program").write_text(PROGRAM)

    @classmethod
    def measure(cls, name, command, *words, env=None, arguments=()):
        """Makes the run NAME.jsonl, and returns its page."""
        page = cls.home / f"{name}.html"
        cls.envtune(command, *words, f"--out={name}.jsonl", "--html", page, "--", "sh", "program", *arguments, env=env)
        return page

    def assert_first_screen(self, page, texts):
        """On a laptop and on a phone, each selector's first match has that text, and is seen without scrolling."""
        self.browser.open(page)
        for width, height in SCREENS:
            self.browser.call(
                "Emulation.setDeviceMetricsOverride", width=width, height=height, deviceScaleFactor=1, mobile=False
            )
            for selector, text in texts.items():
                with self.subTest(selector, width=width):
                    self.assert_on_first_screen(selector)
                    self.assertIn(text, self.each(selector)[0])

    def paste(self, selector):
        """Runs the envtune command that the page offers there, and returns its JSON."""
        _, command, *arguments = shlex.split(self.each(selector)[0].splitlines()[-1])
        return self.envtune(command, *arguments)


class FirstScreen(Reports):
    def test_a_try_says_what_helps_by_how_much_and_at_what_cost(self):
        page = self.measure("helps", "try", "OMP_NUM_THREADS=1", "RATE=50", "--metric=load", "--runs=6")
        self.assert_first_screen(
            page,
            {
                "h1": "helps: load 100× faster",
                ".guidance pre": "export OMP_NUM_THREADS=1\nexport RATE=50\n",
                ".benefit": "load: 100 ms → 1.0",
                ".cost": "rate: 100 GB/s → 50.0 GB/s",
                ".catch": "runs on one core",
                ".certainty": "more than chance. After 6 launches",
            },
        )

    def test_of_several_that_help_the_best_comes_first(self):
        page = self.measure("several", "try", "OMP_NUM_THREADS=50", "OMP_NUM_THREADS=25", "--runs=6")
        self.assert_first_screen(
            page, {".guidance pre": "OMP_NUM_THREADS=25", ".runners-up": "OMP_NUM_THREADS=50 (load 2.00× faster)"}
        )

    def test_each_trade_off_has_its_gain_its_cost_and_its_lines(self):
        page = self.measure("mixed", "try", "LOAD=25", "LOAD=200", "--runs=6")
        first, second = ".alternative", ".alternative + .alternative"
        self.assert_first_screen(
            page,
            {
                f"{first} .benefit": "4.00× faster load",
                f"{first} .cost": "4.00× slower <i>rate",
                f"{first} pre": "export LOAD=25",
                f"{second} .benefit": "2.00× faster <i>rate",
                f"{second} pre": "export LOAD=200",
            },
        )
        self.check_page(page)

    def test_where_nothing_helps_things_stay_as_they_are(self):
        page = self.measure("nothing", "try", "A=1", "A=2", "--runs=6")
        self.assert_first_screen(page, {"h1": "None of the 2", ".guidance h2": "Keep things as they are"})
        self.assertEqual(self.each("header pre"), [])

    def test_where_everything_fails_the_cause_is_given_once(self):
        page = self.measure("failed", "try", "CRASH=1", "CRASH=2")
        self.assert_first_screen(page, {"h1": "failed with each of the 2", ".failure": "illegal memory access"})
        self.assertEqual(len(self.each(".failure")), 1)

    def test_an_inconclusive_try_gives_the_command_that_settles_it(self):
        page = self.measure("open", "try", "OMP_NUM_THREADS=50", "--runs=2")
        self.assert_first_screen(page, {"h1": "Not confirmed", ".guidance pre": "envtune try OMP_NUM_THREADS=50"})
        self.assertEqual(self.paste(".guidance pre")["candidates"][0]["verdict"], "better")

    def test_an_interrupted_run_gives_the_command_that_finishes_it(self):
        self.measure("whole", "try", "OMP_NUM_THREADS=50", "--runs=6")
        records = (self.home / "whole.jsonl").read_text().splitlines(keepends=True)
        (self.home / "cut.jsonl").write_text("".join(records[:4]))
        self.run_envtune("report", "cut.jsonl", "-o", "cut.html")
        self.assert_first_screen(self.home / "cut.html", {".notice": "Not finished", ".guidance pre": "envtune resume"})
        self.assertTrue(self.paste(".guidance pre")["complete"])

    def test_an_unconfirmed_tune_gives_its_likeliest_settings_and_the_command_that_settles_it(self):
        options = ["--param=n=100,200", "--minimize", r'"load", "value": ([\d.]+)', "--check", r"sum: (\d+)"]
        page = self.measure(
            "tune", "tune", "OMP_NUM_THREADS=50", *options, "--seed=1", "--max-launches=6", arguments=["{n}"]
        )
        self.assert_first_screen(
            page,
            {
                "h1": "Not confirmed",
                ".likeliest": "OMP_NUM_THREADS=50 {n}=200",
                ".benefit": "about",
                ".certainty": "Not sure",
                ".guidance pre": r"--check 'sum: (\d+)'",
            },
        )
        likeliest = self.paste(".guidance pre")["candidates"][-1]
        self.assertEqual((likeliest["params"], likeliest["verdict"]), ({"n": "200"}, "better"))
        self.check_page(page)

    def test_a_mask_that_hid_the_gpu_comes_before_all_else(self):
        card = {
            "LD_LIBRARY_PATH": str(Path(os.environ["ENVTUNE"]).parents[1] / "tests/stand_in"),
            "STAND_IN_GPUS": "nvidia|NVIDIA A100|GPU-1b12cd34-5e6f-4a7b-8c9d-0e1f2a3b4c5d|0000:03:00.0|discrete",
            "OCL_ICD_VENDORS": f"{self.home}/",
        }
        mask = {"CUDA_VISIBLE_DEVICES": "1"}
        for page in (
            self.measure("tried", "try", "CUDA_VISIBLE_DEVICES=1", "--runs=1", env=card),
            self.measure("searched", "tune", "CUDA_VISIBLE_DEVICES=1", "A=1", "--metric=load", "--runs=2", env=card),
            self.measure("inherited", "try", "OMP_NUM_THREADS=50", "--runs=6", env=card | mask),
        ):
            self.assert_first_screen(
                page, {".alert": "CUDA_VISIBLE_DEVICES=1 hides", ".alert pre": "unset CUDA_VISIBLE_DEVICES"}
            )
            self.assertLess(self.box(".alert").bottom, self.box("h1").top)
        self.check_page(page)
        self.browser.open(self.measure("unmasked", "try", "CUDA_VISIBLE_DEVICES=0", "--runs=1", env=card))
        self.assertEqual(self.each(".alert"), [])
        # The built-in benchmark cannot start, and says the same.
        said = self.run_envtune("try", "A=1", "--", "bench", env=card | mask, status=3).stderr
        self.assertRegex(said, r"CUDA_VISIBLE_DEVICES=1 hides NVIDIA A100 .*\n.*unset CUDA_VISIBLE_DEVICES")
        said = self.run_envtune("bench", env=card | mask | {"SLURM_JOB_ID": "7"}, status=3).stderr
        self.assertRegex(said, r"hides NVIDIA A100 .* ask the scheduler for a GPU\.$")

    def test_a_bisection_gives_its_fix(self):
        page = self.measure("bisect", "bisect", env={"OMP_NUM_THREADS": "400"})
        self.assert_first_screen(
            page,
            {
                "h1": "because of OMP_NUM_THREADS=400",
                ".guidance pre": "unset OMP_NUM_THREADS",
                ".benefit": "400 ms → 100 ms",
            },
        )

    def test_a_page_of_several_runs_starts_with_each_answer(self):
        self.measure("one", "try", "OMP_NUM_THREADS=50", "--runs=6")
        self.measure("two", "try", "CRASH=1")
        page = self.home / "both.html"
        self.run_envtune("report", "one.jsonl", "two.jsonl", "-o", page)
        self.assert_first_screen(
            page, {".answers pre": "export OMP_NUM_THREADS=50", ".answers li + li": "the program crashes"}
        )
        self.check_page(page)

    def test_a_page_that_was_replaced_can_be_had_again(self):
        page = self.measure("twice", "try", "OMP_NUM_THREADS=50", "--runs=6")
        said = self.run_envtune("try", "CRASH=1", "--html", page, "--", "sh", "program").stderr
        self.assertIn(f"Replaced {page}", said)
        [command] = [shlex.split(line) for line in said.splitlines() if line.startswith("  envtune report")]
        self.run_envtune(*command[1:])
        self.assert_first_screen(Path(command[-1]), {"h1": "OMP_NUM_THREADS=50 helps"})


class Checks(Reports):
    """The pages of compare, of a gate and of recheck."""

    def checked(self, name, *words, status, env=None):
        page = self.home / f"{name}.html"
        self.envtune(words[0], f"--out={name}.jsonl", "--html", page, *words[1:], status=status, env=env)
        return page

    def compared(self, name, new, *options, status=0):
        (self.home / "old.env").write_text("OMP_NUM_THREADS=50\n")
        (self.home / "new.env").write_text(f"OMP_NUM_THREADS={new}\n")
        return self.checked(name, "compare", "old.env", "new.env", *options, "--", "sh", "program", status=status)

    def test_a_comparison_says_which_file_to_keep_and_which_is_the_baseline(self):
        page = self.compared("compare", 100, "--runs=6")
        self.assert_first_screen(page, {".guidance h2": "Keep the old file", ".cost": "50.0 ms → 100 ms"})
        self.assertIn("the old file, old.env", self.each("#run1-about")[0])
        self.assertIn("very likely 2.00× slower.", self.each(".certainty")[0])
        self.check_page(page)

    def test_a_gate_leads_with_its_outcome(self):
        page = self.compared("gate", 100, "--max-loss=5", status=1)
        self.assert_first_screen(page, {"h1": "failed", ".guidance h2": "Do not go ahead"})
        self.check_page(page)

    def test_equal_files_get_no_empty_chart(self):
        self.assert_first_screen(self.compared("equal", 50, "--max-loss=5"), {"h1": "passed"})
        self.assertEqual(self.each(".plot"), [])

    def test_a_recheck_shows_then_and_now(self):
        self.measure("then", "try", "OMP_NUM_THREADS=50", "--runs=6")
        page = self.checked("now", "recheck", "then.jsonl", "--max-loss=10", status=1, env={"LOAD": "200"})
        self.assert_first_screen(page, {"h1": "failed"})
        self.assertIn("200 ms", "".join(self.each("td[data-label='Now']")))
        self.check_page(page)


class Sweep(Reports):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        idle = [f"K{number}=1" for number in range(12)]
        settings = [*idle, "OMP_NUM_THREADS=25", "RATE=50", "LONG=" + "x" * 300, "CRASH=1", f"FAIL={MARKUP}"]
        cls.page = cls.measure("sweep", "sweep", *settings, "--runs=7")

    def test_the_page_passes_the_checks_of_every_page(self):
        self.check_page(self.page)

    def test_the_crash_is_on_the_first_screen_and_before_the_evidence(self):
        self.assert_first_screen(self.page, {".avoid": "CRASH=1 (crashes)", ".guidance pre": "OMP_NUM_THREADS=25"})
        self.assertIn("SIGSEGV", self.each(".failure")[0])
        self.assertEqual(self.each("article > section", "it.id")[0], "run1-failures")

    def test_settings_without_an_effect_or_an_entry_take_little_room(self):
        self.browser.open(self.page)
        self.assertEqual(self.each(".variable", "it.id"), ["var-OMP_NUM_THREADS"])
        self.assertEqual(set(self.each(".setting a")), {"OMP_NUM_THREADS"})
        self.assertEqual(self.each("body")[0].count("Not in envtune's catalogue"), 1)
        self.assertEqual(self.each(".folded > summary"), ["10 more settings with no clear effect"])

    def test_a_phone_gets_no_small_text_and_no_narrow_column(self):
        self.browser.open(self.page, width=390)
        self.each("details", "it.open = true")
        self.assertEqual(self.browser.value(SMALL_TEXTS), [])
        self.assertGreaterEqual(min(self.each(".gain > div, .facts dd, .heat tbody th", "it.offsetWidth")), 140)

    def test_print_keeps_the_answer_and_the_failures(self):
        self.browser.open(self.page, width=700, media="print")
        shown = self.each("h1, .guidance pre, .ledger, .failure pre, .folded > summary", "it.checkVisibility()")
        self.assertEqual(shown, [True] * 6)
        self.assertTrue(self.browser.pdf().startswith(b"%PDF"))

    def test_markup_stays_text(self):
        self.browser.open(self.page)
        self.assertIn("OMP_NUM_THREADS=25 helps most", self.browser.value("document.title"))
        self.assertEqual(self.each("img, main script", "it.tagName"), [])
        self.assertIn(MARKUP + "\n", self.each("pre"))

    def test_every_launch_is_drawn(self):
        self.browser.open(self.page)
        records = (self.home / "sweep.jsonl").read_text().splitlines()
        launches = sum("launch" in json.loads(record) for record in records)
        self.assertEqual(self.each("#run1-launches .plot", "it.querySelectorAll('use').length"), [launches] * 2)

    def test_gains_lie_on_a_log_axis(self):
        self.browser.open(self.page)
        centre = "it.getBoundingClientRect().x + it.getBoundingClientRect().width / 2"
        self.each("details", "it.open = true")
        [four_times], [half], (same, *_) = (
            self.each(f".gain.{verdict} circle", centre) for verdict in ("better", "worse", "same")
        )
        self.assertGreater(four_times, same + 100)
        self.assertAlmostEqual(four_times - same, 2 * (same - half), delta=3)

    def test_the_keyboard_reaches_the_answer_and_a_variable(self):
        self.browser.open(self.page)
        self.tab_to("Copy")
        self.assertEqual(self.browser.value("getSelection().toString().trim()"), "export OMP_NUM_THREADS=25")
        self.tab_to("OMP_NUM_THREADS")
        self.assertIn("How many CPU threads", self.browser.value("document.activeElement.textContent"))

    def tab_to(self, text):
        for _ in range(30):
            self.browser.press("Tab")
            if self.browser.value("document.activeElement.textContent") == text:
                break
        self.browser.press("Enter")


if __name__ == "__main__":
    main()
