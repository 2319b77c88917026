"""The geometry and the legibility of a report's charts, in a real browser."""

from itertools import pairwise
from pathlib import Path

from page_test_case import PageTestCase, main

FIXTURES = Path(__file__).resolve().parents[1] / "fixtures"
MARKUP = "<img src=x>" + "W" * 200

# A larger batch gives more speed and more latency. It fails from 512 on.
SERVER = """
[ "$1" -lt 512 ] && [ "$KIND" != broken ] || exit 1
echo 'envtune: {"name": "rate", "value": '$(($1 * ${BOOST:-10}))'.000, "unit": "tok/s", "better": "higher"}'
echo 'envtune: {"name": "p99", "value": '$(($1 * 2))'.000, "unit": "ms", "better": "lower"}'
echo "drift: ${DRIFT:-0}"
"""

# Its first argument says which of the variables bring which symptom.
APPLICATION = """
time=100 answer=42
case $1,$V03,$V11 in
  one,*,bad* | pair,bad*,bad* | either,bad*,* | either,*,bad*) exit 1 ;;
  slow,*,bad*) time=300 ;;
  result,*,bad*) answer=41 ;;
esac
echo "answer: $answer"
echo 'envtune: {"name": "time", "value": '$time'.000, "unit": "ms", "better": "lower"}'
"""

CENTRE = "((box) => [box.x + box.width / 2, box.y + box.height / 2])(it.getBoundingClientRect())"

# Each text of a chart that is under 11 px, and each label that leaves its card or lies on another.
ILLEGIBLE = """(() => {
  const shown = (selector, root = document) =>
    [...root.querySelectorAll(selector)].filter((it) => it.getBoundingClientRect().width > 0);
  const faults = shown(":is(.chart, .cause, .heat) *")
    .filter((it) => [...it.childNodes].some((node) => node.data?.trim()))
    .filter((it) => parseFloat(getComputedStyle(it).fontSize) < 11).map((it) => `small: ${it.textContent}`);
  for (const plot of shown(".plot")) {
    const card = plot.closest(".card").getBoundingClientRect();
    const labels = shown("text, figcaption, .across", plot).map((it) => [it.textContent, it.getBoundingClientRect()]);
    labels.forEach(([text, box], index) => {
      if (box.left < card.left || box.right > card.right) faults.push(`clipped: ${text}`);
      for (const [other, its] of labels.slice(0, index)) {
        const across = Math.min(box.right, its.right) - Math.max(box.left, its.left);
        const down = Math.min(box.bottom, its.bottom) - Math.max(box.top, its.top);
        if (across > 1 && down > 4) faults.push(`${text} lies on ${other}`);
      }
    });
  }
  return faults;
})()"""


class ChartTestCase(PageTestCase):
    @classmethod
    def page_of(cls, name, command, *arguments):
        page = cls.home / f"{name}.html"
        cls.run_envtune(command, "--seed=1", "--html", page, *arguments)
        return page

    def check_legible(self, page):
        self.browser.open(page, script=False)
        self.each("details", "it.open = true")
        self.assertTrue(self.each(".chart"))
        for width, media in ((320, "screen"), (390, "screen"), (660, "screen"), (1280, "screen"), (700, "print")):
            self.browser.emulate(width=width, media=media)
            self.assertEqual(self.browser.value(ILLEGIBLE), [], (page.name, width))
            self.assertLessEqual(self.browser.value("document.documentElement.scrollWidth"), width, page.name)


class SettingCharts(ChartTestCase):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        (cls.home / "server").write_text(SERVER)
        cls.batches = cls.served("batches", "try", "--param=batch=32,16,64,128,256,512", "--require=p99<=0.2s")

    @classmethod
    def served(cls, name, command, *arguments):
        batch = "{batch}" if any(word.startswith("--param") for word in arguments) else "32"
        runs = "--max-launches=60" if command == "tune" else "--runs=5"
        return cls.page_of(name, command, *arguments, runs, "--metric=rate", "--no-check", "--", "sh", "server", batch)

    def show(self, page, title, **window):
        """Opens the page, and gives the chart with that title the id "it"."""
        self.browser.open(page, **window)
        self.assertIn(title, self.each(".chart h3"))
        self.each(".chart h3", f"it.textContent == {title!r} && (it.parentElement.id = 'it')")

    def marks(self, shape=""):
        """The centre of each mark, by the name in its tooltip."""
        pairs = self.each(f"#it .plot g{shape} use", f"[it.textContent.split(': ')[0], {CENTRE}]")
        return dict(pairs)

    def labels(self, role):
        return [
            text for text in self.each(f"#it text.{role}", "it.getBoundingClientRect().width && it.textContent") if text
        ]

    def test_the_limit_parts_the_points_that_meet_it_from_those_that_miss_it(self):
        for width in (390, 1280):
            self.show(self.batches, "rate against p99", width=width)
            [(limit, _)] = self.each("#it line.limit", CENTRE)
            marks, hatched = self.marks(), self.box("#it .area .hatched")
            (left, low), (right, high) = marks["{batch}=64"], marks["{batch}=128"]
            self.assertAlmostEqual((limit - left) / (right - left), 0.64, delta=0.03)  # log(200/128) / log(2)
            self.assertLess(high, low)
            self.assertAlmostEqual(hatched.left, limit, delta=1)
            self.assertGreater(hatched.right, marks["{batch}=256"][0])
            self.assertEqual(set(self.marks(".wedge")), {"{batch}=128", "{batch}=256"})
            self.assertEqual(set(self.marks(".diamond")), {"{batch}=64"})
            self.assertEqual(self.labels("limit"), ["limit: at most 200 ms"])
            self.assertEqual({text.split(":")[0] for text in self.labels("key-point")}, {"answer", "baseline"})
        self.assertIn("2 of 4 settings meet p99<=0.2s, as does the baseline.", self.each("#it > p")[0])

    def test_each_requirement_has_a_chart_whatever_its_kind(self):
        limits = ["--require=p99<=300%", "--require=drift>=-2", "--require=rate>=200"]
        page = self.served("kinds", "sweep", "--param=batch=32,16,64,128", "DRIFT=-5", *limits)
        for title, missing in (
            ("rate against p99", "{batch}=128"),
            ("rate against drift", "DRIFT=-5"),
            ("rate against its limit", "{batch}=16"),
        ):
            self.show(page, title)
            hatched = self.box("#it .area .hatched")
            inside = [name for name, (x, _) in self.marks().items() if hatched.left < x < hatched.right]
            self.assertEqual(inside, [missing])
        self.check_legible(page)

    def test_a_distant_limit_leaves_the_points_their_room(self):
        page = self.served("distant", "try", "--param=batch=32,64", "--require=p99<=9000s", "--require=p99<=0.001ms")
        self.browser.open(page)
        self.assertEqual(self.each("line.limit"), [])
        self.assertEqual([text.strip("←→ ") != text for text in self.each(".wide .limit")], [True, True])
        self.assertEqual(self.each(".area .hatched", "it.offsetWidth == it.parentElement.offsetWidth"), [True])

    def test_where_the_baseline_misses_the_best_that_meets_is_named(self):
        page = self.served("misses", "try", "--param=batch=256,32,64", "--require=p99<=200ms")
        self.show(page, "rate against p99")
        self.assertEqual(set(self.marks(".wedge")), {"baseline"})
        self.assertIn("the best within every limit, {batch}=64, gives 640 tok/s", self.each("#it > p")[0])

    def test_latency_is_drawn_unasked_only_where_it_moves(self):
        self.show(self.served("moves", "try", "--param=batch=32,64"), "rate against p99")
        self.assertEqual(self.each("line.limit, .hatched"), [])
        self.browser.open(self.served("stays", "try", "BOOST=20"))
        self.assertNotIn("rate against p99", self.each(".chart h3"))

    def test_doubling_values_are_evenly_spaced_and_a_failure_stands_below_the_axis(self):
        self.show(self.batches, "rate by {batch}", width=390)
        marks = self.marks()
        names = ["{batch}=16", "baseline", "{batch}=64", "{batch}=128", "{batch}=256", "{batch}=512"]
        steps = [marks[after][0] - marks[before][0] for before, after in pairwise(names)]
        self.assertGreater(min(steps), 30)
        self.assertAlmostEqual(min(steps), max(steps), delta=1)
        self.assertGreater(self.marks(".cross")["{batch}=512"][1], self.box("#it .area").bottom)
        self.assertEqual(self.labels("tick"), ["16", "32", "64", "128", "256", "512"])
        self.assertIn("fails with 512", self.each("#it > p")[0])

    def test_unset_stands_apart_and_words_get_rows(self):
        words = ["BOOST=5", "BOOST=20", "BOOST=30", "KIND=plain", "KIND=broken", f"KIND={MARKUP}1", f"KIND={MARKUP}2"]
        page = self.served("words", "sweep", *words)
        self.show(page, "rate by BOOST")
        [(divider, _)] = self.each("#it .divider", CENTRE)
        self.assertEqual([name for name, (x, _) in self.marks().items() if x < divider], ["baseline"])
        self.assertEqual(len(self.each("#it .curve")), 2)
        self.show(page, "rate by KIND", width=390)
        rows = self.labels("row")
        self.assertEqual(rows[:3], ["unset (baseline)", "plain", "broken (fails)"])
        self.assertEqual([(row[:11], row[-1]) for row in rows[3:]], [("<img src=x>", "1"), ("<img src=x>", "2")])
        self.assertEqual(self.each("img"), [])
        self.check_legible(page)

    def test_a_curve_says_what_else_varied(self):
        self.show(self.served("grid", "try", "--param=batch=32,64,128", "BOOST=20", "BOOST=30"), "rate by {batch}")
        self.assertIn("All but the baseline also have BOOST=30.", self.each("#it")[0])
        values = [f"BOOST={boost}" for boost in range(2, 60, 2)]
        page = self.served("tune", "tune", "--param=batch=32,16,64,128,256", *values, "--require=p99<=200ms")
        self.show(page, "rate by BOOST")
        self.assertIn("not the effect of BOOST alone", self.each("#it")[0])
        self.assertEqual(self.each("#it .curve"), [])
        self.check_legible(page)

    def test_every_chart_is_legible_and_has_its_numbers(self):
        self.check_legible(self.batches)
        self.assertEqual(self.each(".chart", "it.querySelectorAll('tbody tr').length >= 5"), [True] * 3)
        self.check_page(self.batches)

    def test_a_wide_heat_map_keeps_its_names_in_view_and_its_cells_under_their_headings(self):
        line = 'envtune: {"name": "workload_%s", "value": %s.000, "unit": "ms", "better": "lower"}'
        program = f"for n in $(seq 16); do printf '{line}\\n' $n $T; done"
        page = self.home / "heat.html"
        settings = ["T=40", "T=250", "--runs=5", "--html", page]
        self.run_envtune("sweep", *settings, "--", "sh", "-c", program, env={"T": "100"})
        self.check_legible(page)
        for width, media in ((390, "screen"), (700, "print")):
            self.browser.emulate(width=width, media=media)
            self.each(".scroll", "it.scrollLeft = it.scrollWidth")
            headings, cells = self.each(".heat thead th + th", CENTRE), self.each(".heat tr:last-child td", CENTRE)
            self.assertEqual([round(x) for x, _ in headings], [round(x) for x, _ in cells])
            self.assertLess(cells[-1][0], width)
            self.assertGreater(self.box(".heat tbody th").left, 0)

    def test_the_charts_of_released_runs_are_legible(self):
        page = self.home / "released.html"
        self.run_envtune("report", *sorted(FIXTURES.glob("format-1/*.jsonl")), "-o", page)
        self.check_legible(page)


class CauseChart(ChartTestCase):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        (cls.home / "application").write_text(APPLICATION)
        for side in ("good", "bad"):
            (cls.home / f"{side}.env").write_text("".join(f"V{n:02}={side}-private-{n}\n" for n in range(16)))

    def bisect(self, kind, *options):
        """Opens the page, and returns it with how the program went in each environment."""
        sides = ["--good=good.env", "--bad=bad.env"]
        page = self.page_of(kind, "bisect", *sides, *options, "--", "sh", "application", kind)
        self.browser.open(page)
        self.assertNotRegex(self.each(".cause", "it.outerHTML")[0], "private|withheld")
        return page, self.each(".went b", "it.lastChild.data.trim()")

    def cells(self, kind):
        """For each strip, the differences that have a cell of that kind."""
        runs = f"[...it.querySelectorAll('.{kind}')].map((run) => [run.offsetLeft, run.offsetWidth])"
        cell = self.box(".strip").width / 16
        return [
            [n for left, width in strip for n in range(round(left / cell), round((left + width) / cell))]
            for strip in self.each(".strip", runs)
        ]

    def test_a_pair_is_put_into_the_good_side_and_taken_from_the_bad(self):
        page, outcomes = self.bisect("pair")
        self.assertEqual(outcomes, ["Works", "Fails", "Fails", "Works"])
        rest = [n for n in range(16) if n not in (3, 11)]
        self.assertEqual(self.cells("bad-value"), [[], list(range(16)), [3, 11], rest])
        self.assertEqual(self.cells("blamed"), [[], [3, 11], [3, 11], []])
        self.assertEqual(self.each(".stages li")[::2], ["16 differences", "2 are to blame together"])
        self.check_legible(page)
        self.check_page(page)

    def test_each_of_several_causes_has_a_strip(self):
        self.assertEqual(self.bisect("either")[1], ["Works", "Fails", "Fails", "Fails", "Works"])
        self.assertCountEqual(self.cells("bad-value")[2:4], [[3], [11]])

    def test_each_symptom_has_its_words_and_a_slowdown_its_bars(self):
        self.assertEqual(self.bisect("result")[1][:2], ["Usual result", "Another result"])
        self.assertEqual(self.bisect("slow", "--require=time<=200ms")[1][:2], ["Meets the limit", "Misses the limit"])
        self.assertEqual(self.bisect("slow")[1], ["As usual", "3.00× slower", "3.00× slower", "As usual"])
        good, bad, *_ = self.each(".speed i", "it.getBoundingClientRect().width")
        self.assertAlmostEqual(bad / good, 3, delta=0.05)

    def test_an_unfinished_search_shows_its_suspects_and_blames_none(self):
        self.assertEqual(self.bisect("one", "--max-launches=5")[1], ["Works", "Fails", "Not confirmed"])
        suspects = self.cells("hatched")[-1]
        self.assertIn(11, suspects)
        self.assertEqual(self.each(".stages li")[-1], f"{len(suspects)} are still suspected")
        self.assertEqual(self.each(".blamed"), [])


if __name__ == "__main__":
    main()
