"""The page of `envtune doctor --html`: what it leads with, and what it must never hold."""

import json
import socket
import subprocess

from page_test_case import PageTestCase, main

UUIDS = ["GPU-8932f937-d72c-4106-c12f-20bd9faed9f6", "GPU-51c0ffee-0a1b-4c2d-8e3f-a4b5c6d7e8f9"]
CARDS = [{"name": "NVIDIA A100", "vendor": "nvidia", "kind": "discrete", "uuid": uuid} for uuid in UUIDS]

COMPOSE = """\
services:
  chat:
    image: ollama/ollama
    gpus: all
    environment:
      - CUDA_VISIBLE_DEVICES="1"
      - OLLAMA_GPU_OVERHEAD=2G
      - OLLAMA_KEEP_ALIVE=<img src=x onerror=document.title=1>
  train:
    image: pytorch/pytorch
    gpus: all
    environment:
      - CUDA_VISIBLE_DEVICE=1
"""

# All are made up. Each row is a variable, and the parts of its value that must not be published.
PLANTED = [
    ("HF_TOKEN", "hf_" + "plantedAbc123" * 3, ["plantedAbc123"]),
    ("DB_PASSWORD", "swordfish", ["swordfish"]),
    ("VLLM_API_KEY", "letmein", ["letmein"]),
    ("CUSTOMER", "northwind-traders", ["northwind"]),
    ("PROJECT", "/srv/bluebird", ["bluebird"]),
    ("USER", "mhollis", ["mhollis"]),
    ("HOSTNAME", "rack7-node3.corp.example", ["rack7", "corp.example"]),
    ("HF_ENDPOINT", "https://ci:pa55-in-url@mirror.example/x?sig=querysig", ["pa55", "mirror.example", "querysig"]),
    ("OLLAMA_HOST", "gpubox:11434", ["gpubox"]),
    ("NCCL_IB_ADDR_RANGE", "10.20.30.0/24", ["10.20.30"]),
    # Misspelt names, whose values a finding quotes and a fix hands on.
    ("CUDA_VISIBLE_DEVICE", "tiger", ["tiger"]),
    ("CUDA_CACHE_PTH", "/data/unreleased-model", ["unreleased"]),
    # Catalogued variables that hold a secret by mistake.
    ("OLLAMA_GPU_OVERHEAD", "2G LICENCE_CODE=zebra", ["zebra"]),
    ("CUDA_MODULE_LOADING", "swordfish", []),
    ("CUDA_DEVICE_ORDER", "AIzaSyD4k9Qm2Xv7Lp0Rt5Wn8Bc3Ye6Hj1Uf", ["SyD4k9"]),
    ("OLLAMA_NUM_PARALLEL", "q7Zr/K2mVx9+Lp4Tn/Wb8Yc3Hd6Jf1Gs5Ue0AiXo", ["q7Zr", "Wb8Yc3"]),
    ("NCCL_DEBUG", "ghp_" + "Zz9" * 12, ["Zz9Zz9"]),
    ("CUDA_VISIBLE_DEVICES", f"{UUIDS[1][:12]},{UUIDS[0]},7", ["8932f937", "51c0ffee", "20bd9faed9f6"]),
    ("LD_LIBRARY_PATH", "/home/mhollis/lib:/srv/bluebird/lib:/home/jsato/x:/usr/local/cuda/lib64/stubs", ["jsato"]),
    ("TMPDIR", "/mnt/osprey:/scratch/mhollis-tmp", ["osprey"]),
]
SETTINGS = {name: value for name, value, _ in PLANTED}
SECRETS = [secret for _, _, secrets in PLANTED for secret in secrets]


def lines(form):
    return "".join(form.format(name, value) + "\n" for name, value in SETTINGS.items())


class DoctorPage(PageTestCase):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        (cls.home / "gpus.json").write_text(json.dumps({"devices": CARDS}))
        (cls.home / "compose.yaml").write_text(COMPOSE)
        cls.on_compose = ["--env-file", "compose.yaml", "--inventory", "gpus.json"]
        cls.page = cls.home / "compose.html"
        cls.printed = cls.run_envtune("doctor", *cls.on_compose, "--html", cls.page, status=1).stdout

    def written(self, name, *arguments, **options):
        self.run_envtune("doctor", *arguments, "--html", name, **{"status": None, **options})
        return (self.home / name).read_text()

    def test_it_passes_the_checks_of_every_page(self):
        self.check_page(self.page)
        self.assertEqual(self.each("img"), [])
        self.assertRegex(self.each("#variables")[0], "<img src=x")

    def test_the_first_screen_has_the_verdict_and_the_line_to_copy(self):
        for width in (390, 1280):
            self.browser.open(self.page, width=width)
            for selector in ("h1", ".steps h3", ".steps .copyable"):
                self.assert_on_first_screen(selector)
        self.assertRegex(self.each("h1")[0], "^Found 1 error")
        self.assertTrue(self.printed.startswith(self.each("h1")[0]))
        self.assertIn("CUDA_VISIBLE_DEVICES", self.each(".steps pre")[0])
        self.assertEqual(self.each("h2")[:3], ["What to do", "Findings and their causes", "What was checked"])

    def test_the_keyboard_copies_a_fix_and_reaches_its_cause(self):
        self.browser.open(self.page)
        for key in ("Tab", "Tab", "Enter"):
            self.browser.press(key)
        self.assertEqual(self.browser.value("getSelection().toString().trim()"), self.each("pre")[0].strip())
        self.browser.open(self.page)
        for key in ("Tab", "Enter"):
            self.browser.press(key)
        self.assertIn("Line 6 of compose.yaml", self.browser.value("document.activeElement.textContent"))

    def test_each_part_has_its_devices_and_variables(self):
        self.browser.open(self.page)
        self.assertEqual(self.each("#devices h3"), ["In chat", "In train"])
        self.assertEqual(["CUDA_VISIBLE_DEVICES" in it for it in self.each(".masked")], [True, True])
        self.assertIn("OLLAMA_GPU_OVERHEAD=2Gin chat", self.each("#variables th"))
        self.assertIn("- CUDA_VISIBLE_DEVICES=1", "".join(self.each(".copyable pre")))
        self.assertNotIn("OLLAMA", self.written("part.html", *self.on_compose, "--part", "train", status=0))

    def test_a_healthy_set_up_says_so(self):
        self.written("healthy.html", "--inventory", "gpus.json", env={"CUDA_VISIBLE_DEVICES": "1"}, status=0)
        self.check_page(self.home / "healthy.html")
        self.assertEqual(self.each("h1"), ["No problem found."])

    def test_a_fix_with_a_private_part_is_not_offered_for_copying(self):
        env = {
            "CUDA_CACHE_PTH": "/data/private-cache",
            "LD_LIBRARY_PATH": f"{self.home}/lib:/usr/local/cuda/lib64/stubs",
        }
        self.written("private.html", "--inventory", "gpus.json", env=env)
        self.browser.open(self.home / "private.html")
        self.assertIn("export CUDA_CACHE_PATH=[", self.each(".redacted")[0])
        self.assertEqual(self.each(".copyable pre"), ["export LD_LIBRARY_PATH=${HOME}/lib\n"])

    def test_json_and_the_exit_code_stay_as_they_are(self):
        alone = self.envtune("doctor", *self.on_compose, status=1)
        self.assertEqual(self.envtune("doctor", *self.on_compose, "--html", "beside.html", status=1), alone)

    def test_only_a_page_of_envtune_is_replaced(self):
        self.written("again.html", "--inventory", "gpus.json", status=0)
        self.assertIn("Replaced", self.run_envtune("doctor", *self.on_compose, "--html", "again.html", status=1).stderr)
        (self.home / "empty.env").write_text("")
        (self.home / "mine.html").write_text("<p>mine")
        for name, content in (("compose.yaml", COMPOSE), ("empty.env", ""), ("mine.html", "<p>mine")):
            self.assertEqual(self.written(name, *self.on_compose, "--env-file", "empty.env", status=2), content)

    def test_markdown_is_replaced_too(self):
        for name in ("again.md", "again.markdown"):
            self.assertRegex(self.written(name, "--inventory", "gpus.json", status=0), "^# envtune doctor")
            self.assertIn("compose.yaml", self.written(name, *self.on_compose))

    def test_no_planted_secret_is_published(self):
        files = {
            "secrets.yaml": "services:\n  app:\n    gpus: all\n    environment:\n" + lines("      {}: '{}'"),
            "secrets.service": "[Service]\n" + lines('Environment="{}={}"') + "ExecStart=/bin/app --token swordfish\n",
            "secrets.env": lines("{}={}"),
            "spaced.sh": "#!/bin/sh\n" + lines("export {} = '{}'"),
        }
        for name, content in files.items():
            (self.home / name).write_text(content)
        server = self.enterContext(subprocess.Popen(["/bin/cat"], stdin=subprocess.PIPE, env=SETTINGS))
        saved = ["--inventory", "gpus.json"]
        calls = [([], SETTINGS), (saved, SETTINGS), (["--pid", server.pid], None)]
        calls += [(["--env-file", name, *saved], None) for name in files]
        for number, (arguments, env) in enumerate(calls):
            with self.subTest(arguments=arguments):
                text = self.written(f"secrets{number}.{'md' if number % 2 else 'html'}", *arguments, env=env)
                self.assertIn("OLLAMA_GPU_OVERHEAD", text)
                self.assertEqual([secret for secret in [*SECRETS, str(self.home)] if secret in text], [])

    def test_the_name_of_this_machine_is_not_published(self):
        host = socket.gethostname()
        text = self.written("host.html", "--inventory", "gpus.json", env={"CUDA_CACHE_PATH": f"/cache/{host}/cuda"})
        self.assertIn("/cache/localhost/" if host == "localhost" else "/cache/[host]", text)


if __name__ == "__main__":
    main()
