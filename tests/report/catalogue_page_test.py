"""The page of `envtune list --html`, and the order of the same search in the terminal."""

from page_test_case import PageTestCase, main

SHOWN = "#results .variable"


class CataloguePage(PageTestCase):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.page = cls.home / "catalogue.html"
        cls.run_envtune("list", "--html", cls.page)
        cls.address = cls.page.as_uri()

    def search(self, text):
        self.each("#q", "(it.focus(), it.select())")
        self.browser.type(text)
        return self.names()

    def names(self):
        return self.each(SHOWN, "it.id.slice('var-'.length)")

    def state(self):
        return self.each("form :is(input, select)", "it.value"), self.names()

    def move(self, action):
        """Runs JavaScript that changes the address, and waits until the page has followed."""
        self.browser.value(f"new Promise((done) => {{ addEventListener('popstate', () => done()); {action}; }})")

    def test_a_part_of_it_passes_the_checks_of_every_page(self):
        # axe-core takes a minute on the whole catalogue.
        page = self.home / "part.html"
        self.run_envtune("list", "alloc", "--html", page)
        self.check_page(page)
        self.search("zzzz")
        self.check_contrast()
        self.browser.emulate()
        self.assertGreater(len(self.search("pytorch")), 1)
        self.check_widths()

    def test_the_whole_fits_a_phone_and_every_link_has_its_entry(self):
        whole = self.home / "whole.html"
        self.run_envtune("list", "--all", "--html", whole)
        self.browser.open(whole, width=320)
        self.assertGreater(len(self.each(".variable", "0")), 5000)
        self.check_self_contained()
        self.check_links()
        for selector in ("#q", "#examples"):
            self.assert_on_first_screen(selector)
        self.search("CUDA_VISIBLE_DEVICES")
        self.assert_on_first_screen(f"{SHOWN} summary")
        self.assertLessEqual(self.browser.value("document.documentElement.scrollWidth"), 320)

    def test_the_name_comes_first_however_it_is_typed(self):
        self.browser.open(self.page)
        for typed in (
            "CUDA_VISIBLE_DEVICES",
            " cuda_visible_devices ",
            "cuda visible devices",
            "export CUDA_VISIBLE_DEVICES=0,1",
            "$env:CUDA_VISIBLE_DEVICES = '0'",
            'set "CUDA_VISIBLE_DEVICES=0"',
            "setx CUDA_VISIBLE_DEVICES 0",
            'Environment="CUDA_VISIBLE_DEVICES=1"',
            '- CUDA_VISIBLE_DEVICES: "0"',
            "CUDA_VISIBLE_DEVICE",
            "CUDA_VISABLE_DEVICES",
            "cudavisibledevices",
        ):
            self.assertEqual(self.search(typed)[:1], ["CUDA_VISIBLE_DEVICES"], typed)
        self.assertIn("did you mean CUDA_VISIBLE_DEVICES?", self.each("output")[0])

    def test_starts_then_parts_then_text_follow_the_name_here_and_in_the_terminal(self):
        self.browser.open(self.page)
        for name in ("NCCL_DEBUG", "OMP_NUM_THREADS", "VISIBLE_DEVICES"):
            listed = [variable["name"] for variable in self.envtune("list", name.lower())["variables"]]
            for found in (self.search(name), listed):
                ranks = [(it != name, not it.startswith(name), name not in it) for it in found]
                self.assertEqual(ranks, sorted(ranks), found)
                self.assertGreater(len(set(ranks)), 1)
        for words in (["hip_visible_devices"], ["HIP_VISIBLE_DEVICES=1"]):
            first_row = self.run_envtune("list", *words).stdout.splitlines()[1]
            self.assertEqual(first_row.split()[0], "HIP_VISIBLE_DEVICES")

    def test_an_unknown_program_is_pointed_to_trace(self):
        self.assertIn("envtune trace -- ", self.run_envtune("list", "comfyui").stdout)
        self.browser.open(self.page)
        self.assertEqual(self.search("<b>someprogram("), [])
        self.assert_on_first_screen("#nothing pre")

    def test_an_entry_has_a_link_that_opens_it_afresh(self):
        self.browser.open(self.page)
        self.search("VLLM_ATTENTION_BACKEND")
        self.assert_on_first_screen(f"{SHOWN} > a")
        link = self.each(f"{SHOWN} > a", "it.href")[0]
        entry = "#var-VLLM_ATTENTION_BACKEND"
        for address, width in ((link, 1200), (self.address + entry, 390), (f"{self.address}?q=nccl_ib{entry}", 1200)):
            self.browser.open(address, width=width)
            self.browser.value("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
            self.assert_on_first_screen(f"{entry} [open] summary")
            self.assertGreaterEqual(self.box(entry).top, self.box("form").bottom)

    def test_back_reload_and_a_shared_address_keep_the_search(self):
        self.browser.open(self.page)
        self.search("cuda_vis")
        self.browser.type("ible")
        self.each("#purpose", "(it.value = 'visibility', it.dispatchEvent(new Event('input', { bubbles: true })))")
        searched = self.state()
        self.assertEqual(searched[0], ["cuda_visible", "", "visibility"])
        address = self.browser.value("location.href")

        self.move("location.hash = 'var-NCCL_DEBUG'")
        self.assertEqual(self.state(), (["", "", ""], []))
        self.move("history.back()")
        self.assertEqual(self.state(), searched)
        self.browser.reload()
        self.assertEqual(self.state(), searched)
        self.move("history.go(-2)")
        self.assertEqual(self.state(), (["", "", ""], []))
        self.browser.open(address)
        self.assertEqual(self.state(), searched)

    def test_a_filter_does_not_hide_a_name_in_silence(self):
        self.browser.open(f"{self.address}?q=NCCL_DEBUG&component=ollama&purpose=nonsense")
        self.assertEqual(self.state(), (["NCCL_DEBUG", "ollama", ""], []))
        self.assert_on_first_screen("#unfilter")
        self.each("#unfilter", "it.click()")
        self.assertEqual(self.names()[0], "NCCL_DEBUG")

    def test_the_keyboard_searches_and_opens_an_entry(self):
        self.browser.open(self.page)
        self.browser.press("Tab")
        self.browser.type("out of memory")
        self.browser.press("Enter")
        self.browser.press("Enter")
        self.assertTrue(self.each(f"{SHOWN} details", "it.open")[0])
        self.browser.press("/")
        self.browser.type("nccl")
        self.assertEqual(self.state()[0][0], "nccl")

    def test_a_long_list_comes_in_parts_and_is_printed_whole(self):
        self.browser.open(f"{self.address}?component=nccl")
        count = int(self.each("output")[0].split()[0])
        self.assertLess(len(self.names()), count)
        self.browser.value("dispatchEvent(new Event('beforeprint'))")
        self.assertEqual(len(self.names()), count)

    def test_without_script_everything_is_there(self):
        self.browser.open(self.page, script=False)
        shown = self.each(".variable", "it.checkVisibility()")
        self.assertGreater(len(shown), 1000)
        self.assertTrue(all(shown))
        self.assertEqual(self.box("form").height, 0)


if __name__ == "__main__":
    main()
