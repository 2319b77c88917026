"""Checks the links, tables and command lines of the README and docs/: pages_test.py ENVTUNE."""

import functools
import re
import subprocess
import sys
import unittest

from markdown import CODE_SPAN, Page, all_pages

ENVTUNE = sys.argv.pop(1)
PAGES = all_pages()
OPTION = re.compile(r"(?<![^\s\[])--?[a-z][a-z-]*")
# Its own words end where the user's command, a comment or another command of the shell begins.
INVOCATION = re.compile(r"(?:^|[\s(/\\])envtune ([a-z]+)\b(?![.:-])(.*?)(?= -- | --$| #| \\?\| |&&|;|$)")


@functools.cache
def options_of(command):
    """None for a word that is no command."""
    shown = subprocess.run([ENVTUNE, command, "--help"], capture_output=True, text=True)
    if shown.returncode != 0:
        return None
    return {
        name
        for names in re.findall(r"^ +((?:-\w, )?--?[\w-]+)", shown.stdout, re.MULTILINE)
        for name in names.split(", ")
    }


def cell_count(row):
    # A bar ends a cell even within backticks, unless it is escaped.
    return len(re.findall(r"(?<!\\)\|", row)) - 1


class Pages(unittest.TestCase):
    def assert_no_faults(self, find_faults):
        faults = [f"{page.name}: {fault}" for page in PAGES for fault in find_faults(page)]
        if faults:
            self.fail("\n" + "\n".join(faults))

    def test_links_lead_to_a_file_and_a_heading(self):
        def broken_links(page):
            for link in page.relative_links():
                file, _, anchor = link.partition("#")
                target = (page.path.parent / file).resolve() if file else page.path
                if not target.exists() or (anchor and anchor not in Page(target).anchors()):
                    yield link

        self.assert_no_faults(broken_links)

    def test_every_page_is_linked_from_another(self):
        linked = {
            (page.path.parent / link.partition("#")[0]).resolve() for page in PAGES for link in page.relative_links()
        }
        self.assertEqual([page.name for page in PAGES[1:] if page.path not in linked], [])

    def test_tables_are_well_formed(self):
        def stray_bars(page):
            for lines in page.paragraphs():
                if lines[0].lstrip().startswith("|"):
                    if len(lines) < 3 or not re.fullmatch(r" *(\|:?-+:?)+\|", lines[1]):
                        yield f"no header: {lines[0]}"
                    yield from (row for row in lines if cell_count(row) != cell_count(lines[0]) or row[-1] != "|")
                elif not lines[0].startswith("    "):
                    yield from (line for line in lines if "|" in CODE_SPAN.sub("", line))

        self.assert_no_faults(stray_bars)

    def test_commands_and_options_are_in_the_help(self):
        def unknown_words(page):
            for line in page.code_lines():
                unquoted = re.sub(r"""'[^']*'|"(?!\$\(envtune)[^"]*\"""", "VALUE", line)
                for command, arguments in INVOCATION.findall(unquoted):
                    known = options_of(command)
                    if known is None:
                        yield f"envtune {command}"
                    else:
                        yield from (
                            f"envtune {command} {name}" for name in OPTION.findall(arguments) if name not in known
                        )

        self.assertIn("--max-launches", options_of("tune"))
        self.assert_no_faults(unknown_words)


if __name__ == "__main__":
    unittest.main()
