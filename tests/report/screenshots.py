"""Pictures of a page at a phone's and a laptop's width, light and dark, written beside it."""

import argparse
from pathlib import Path

from page_test_case import shared_browser

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("pages", nargs="+", metavar="PAGE[#FRAGMENT]")
parser.add_argument("--widths", type=int, nargs="+", default=[390, 1280])
parser.add_argument("--schemes", nargs="+", default=["light", "dark"])
parser.add_argument("--height", type=int, help="how far down the page to go (default: the first screen)")
arguments = parser.parse_args()

for name in arguments.pages:
    file, mark, fragment = name.partition("#")
    page = Path(file).resolve()
    for width in arguments.widths:
        for scheme in arguments.schemes:
            shared_browser().open(page.as_uri() + mark + fragment, width=width, scheme=scheme)
            picture = page.with_name(f"{page.stem}-{width}-{scheme}.png")
            picture.write_bytes(shared_browser().screenshot(arguments.height))
            print(picture)
