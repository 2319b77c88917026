"""Tunes a real llama-server under a real load tool: llama_server_test.py ENVTUNE.

It needs llama-server and ab on the PATH, and the gguf package. `.ci/servers.sh` installs them.
"""

import json
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

ENVTUNE = Path(sys.argv.pop(1)).resolve()
SERVER = "llama-server -m tiny.gguf --host 127.0.0.1 --port {port} --threads 1 --parallel 1 --no-warmup -ub {ub}"
CLIENT = ["ab", "-l", "-n", "3", "-p", "request.json", "-T", "application/json", "http://127.0.0.1:{port}/completion"]


class LlamaServer(unittest.TestCase):
    def test_tune_finds_the_larger_micro_batch(self):
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        subprocess.run([sys.executable, Path(__file__).with_name("tiny_model.py"), folder / "tiny.gguf"], check=True)
        request = {"prompt": "tune " * 50, "n_predict": 2, "cache_prompt": False, "ignore_eos": True}
        (folder / "request.json").write_text(json.dumps(request))

        # A micro-batch of one token is several times slower, so no noise of the machine can hide the answer.
        options = ["--serve", SERVER, "--ready", "http://127.0.0.1:{port}/health", "--param", "ub=1,2,256"]
        options += ["LLAMA_ARG_FLASH_ATTN=off", "--allow-numerics"]
        limits = ["--max-launches", "40", "--min-runs", "4", "--seed", "1"]
        ran = subprocess.run(
            [ENVTUNE, "tune", "--json", "--out", "run", *options, *limits, "--", *CLIENT],
            cwd=folder,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            check=True,
        )
        run = json.loads(ran.stdout)
        print(run["answer"], run["best"]["reason"], run["culprits"])
        self.assertEqual(run["best"]["params"], {"ub": "256"})
        self.assertGreater(run["best"]["gain"], 1.5)
        self.assertIn("per second", run["objective"].lower())
        self.assertEqual(run["culprits"], [])


if __name__ == "__main__":
    unittest.main()
